"""Cross-validates a scikit-learn pipeline on jitarray, and shows where its time goes."""

import os

# SciPy reads this on import. Without it, SciPy and scikit-learn convert every array to NumPy.
os.environ["SCIPY_ARRAY_API"] = "1"

import numpy as np
import sklearn
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import jitarray as xp

sklearn.set_config(array_api_dispatch=True)

images, digits = load_digits(return_X_y=True)
pipeline = make_pipeline(
    StandardScaler(), PCA(40, svd_solver="covariance_eigh"), LogisticRegression(max_iter=500)
)

with xp.profile() as counts:
    scores = cross_val_score(pipeline, xp.asarray(images), xp.asarray(digits), error_score="raise")
expected = cross_val_score(pipeline, images, digits)

print(*str(counts).splitlines()[:7], sep="\n")
print("Accuracy of each fold on jitarray:", scores.round(3))
print("Accuracy of each fold on NumPy:   ", expected.round(3))
np.testing.assert_allclose(scores, expected, atol=0.01)
