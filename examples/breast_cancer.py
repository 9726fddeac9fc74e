"""Runs unmodified scikit-learn and SciPy code on jitarray, and checks it against NumPy."""

import os

# SciPy reads this on import. Without it, SciPy and scikit-learn convert every array to NumPy.
os.environ["SCIPY_ARRAY_API"] = "1"

import numpy as np
import sklearn
from scipy import stats
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import jitarray

sklearn.set_config(array_api_dispatch=True)


def analyse(xp, features, labels):
    features, labels = xp.asarray(features), xp.asarray(labels)
    scaled = StandardScaler().fit_transform(features)
    model = LogisticRegression(tol=1e-10, max_iter=1000).fit(scaled, labels)
    benign, malignant = features[labels == 1], features[labels == 0]
    return {
        "scaled features": scaled,
        "coefficients": model.coef_,
        "probabilities": model.predict_proba(scaled),
        "accuracy": xp.mean(xp.astype(model.predict(scaled) == labels, xp.float64)),
        "skewness": stats.skew(features),
        "t statistics": stats.ttest_ind(benign, malignant, equal_var=False).statistic,
        "correlation": stats.pearsonr(features[:, 0], features[:, 3]).statistic,
    }


def main():
    features, labels = load_breast_cancer(return_X_y=True)
    expected = analyse(np, features, labels)
    with jitarray.profile() as counts:
        results = analyse(jitarray, features, labels)
    for name, result in results.items():
        assert isinstance(result, jitarray.Array), f"{name} came back as {type(result)}"
        np.testing.assert_allclose(np.asarray(result), expected[name], rtol=1e-5, atol=1e-5)
        print(f"{name:16} jitarray.Array of shape {result.shape!s:10} agrees with NumPy")
    accuracy = results["accuracy"]
    print(f"Accuracy {accuracy:.1%}, from {counts.launches} kernel launches on {accuracy.device}")


if __name__ == "__main__":
    main()
