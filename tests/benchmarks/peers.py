"""The systems that RBF Desktop is compared with.

`python -m tests.benchmarks.peers NAME FILE` trains one on MNIST and pickles it to FILE.
Each maker imports its own library, so that it pays for no other's.
"""

import pickle
import sys

import numpy as np

from rbf_desktop.model.settings import preset
from rbf_desktop.runtime.progress import drain
from rbf_desktop.storage.datasets.sources import BUILTIN, load


def pixels(images):
    return images.reshape(len(images), -1) / np.float32(255)


class PlainScript:
    """The classic recipe as tutorials write it: default KMeans, and Python loops."""

    def fit(self, samples, labels):
        from sklearn.cluster import KMeans

        samples = samples.astype(float)
        self.centers = KMeans(1000, random_state=0).fit(samples).cluster_centers_
        largest = max(np.linalg.norm(a - b) for a in self.centers for b in self.centers)
        self.beta = largest**2 / (4 * len(self.centers))
        self.weights = np.linalg.pinv(self.hidden(samples)) @ np.eye(10)[labels]
        return self

    def hidden(self, samples):
        return np.array(
            [np.exp(-self.beta * ((self.centers - x) ** 2).sum(axis=1)) for x in samples]
        )

    def predict(self, samples):
        return (self.hidden(samples) @ self.weights).argmax(axis=1)


class SmallCNN:
    """Two 3×3 convolutions of 32 and 64 filters, each pooled; Adam, 15 epochs."""

    def fit(self, samples, labels):
        import torch
        from torch import nn

        torch.manual_seed(0)
        # This, the memory format and the batch size for reading are the fastest that were tried.
        torch.set_flush_denormal(True)
        self.network = nn.Sequential(
            *(nn.Conv2d(1, 32, 3), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Conv2d(32, 64, 3), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Flatten(), nn.Dropout(0.5), nn.Linear(1600, 10)),
        ).to(memory_format=torch.channels_last)
        images, labels = torch.tensor(samples).view(-1, 1, 28, 28), torch.tensor(labels).long()
        optimizer = torch.optim.Adam(self.network.parameters())
        for _ in range(15):
            for batch in torch.randperm(len(images)).split(128):
                optimizer.zero_grad()
                nn.functional.cross_entropy(self.network(images[batch]), labels[batch]).backward()
                optimizer.step()
        self.network.eval()
        return self

    def predict(self, samples):
        import torch

        with torch.inference_mode():
            batches = torch.from_numpy(samples).view(-1, 1, 28, 28).split(32)
            return torch.cat([self.network(batch).argmax(1) for batch in batches]).numpy()


def mlp():
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier(early_stopping=True, random_state=0)


def svc():
    from sklearn.svm import SVC

    return SVC(C=10)


def nystroem():
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline

    return make_pipeline(
        Nystroem(gamma=0.02, n_components=1000, random_state=0), RidgeClassifier(0.01)
    )


PEERS = {
    "MLP": mlp,
    "Nystroem + ridge": nystroem,
    "CNN": SmallCNN,
    "Plain classic script": PlainScript,
    "CNN + our styles": SmallCNN,
    "SVC": svc,
}


def train(name, path):
    mnist = drain(load(BUILTIN, "train"))
    images, labels = mnist.images, mnist.labels
    if "styles" in name:
        from rbf_desktop.training.synthetic.samples import draw_samples

        more = drain(draw_samples(preset("best").styles, np.random.default_rng(0)))
        is_digit = (more[1] >= 0) & (more[1] < 10)
        images = np.concatenate([images, more[0][is_digit]])
        labels = np.concatenate([labels, more[1][is_digit]])
    path.write_bytes(pickle.dumps(PEERS[name]().fit(pixels(images), labels)))


if __name__ == "__main__":
    from pathlib import Path

    from tests.benchmarks import peers  # so that the pickle names this module, not __main__

    peers.train(sys.argv[1], Path(sys.argv[2]))
