"""Small feeds, written as they come off the wire."""


def rss(*items, head="<title>News</title>"):
    return f'<rss version="2.0"><channel>{head}{"".join(items)}</channel></rss>'.encode()


def item(title, link, more=""):
    return f"<item><title>{title}</title><link>{link}</link>{more}</item>"


def atom(*entries, attributes=""):
    body = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {attributes}><title>News</title>{body}</feed>'.encode()
