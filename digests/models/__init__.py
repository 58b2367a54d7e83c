from digests.models.digest import Digest, Entry, Section
from digests.models.dispatch import Dispatch
from digests.models.publication import Publication
from digests.models.readers import Delivery, Signup, Subscriber

__all__ = ["Delivery", "Digest", "Dispatch", "Entry", "Publication", "Section", "Signup", "Subscriber"]
