"""What is usual in the user's feeds, so that an item is judged on what sets it apart."""

import numpy as np

from stories.triage.embedding import Vectors

# Added to the variance in each direction, so that a direction which few texts vary in isn't blown up into noise.
LEAST_VARIANCE = 0.005


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


class Backdrop:
    def __init__(self, texts: Vectors) -> None:
        self.texts, self.centre = texts, texts.mean(axis=0)
        variances, directions = np.linalg.eigh(np.cov(texts.T))
        self.whitening = (directions / np.sqrt(variances + LEAST_VARIANCE)).astype(np.float32)

    def _whitened(self, vectors: Vectors) -> Vectors:
        return _unit((vectors - self.centre) @ self.whitening)

    def standout(self, items: Vectors, targets: Vectors) -> Vectors:
        """Each item's similarity to each target, in standard deviations of what the backdrop has with that target.

        Subjects that fill the feeds are damped first: where half the news is about agents, "securing AI agents"
        must be matched on security.
        """
        wanted = self._whitened(targets).T
        return np.asarray(self._whitened(items) @ wanted / (self._whitened(self.texts) @ wanted).std(axis=0))

    def closeness(self, items: Vectors, targets: Vectors) -> Vectors:
        """Each item's similarity to the targets taken together."""
        return _unit(items - self.centre) @ _unit(_unit(targets - self.centre).mean(axis=0))
