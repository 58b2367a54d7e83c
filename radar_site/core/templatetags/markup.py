from django import template

from radar_site.core.markup import to_html

register = template.Library()
register.filter("markdown", to_html)
