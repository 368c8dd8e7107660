"""One-step forecasts of many short series at once, after Özcan and Öğüdücü. Series are [pair, period, variable].

The coefficients are pooled over pairs, since one pair's history is too short and often all zero.
"""

import numpy as np
from numpy import ndarray
from sklearn.neural_network import MLPRegressor

from linkcast.trainer.predictors import Network

VAR_LAGS, NARX_LAGS, NARX_UNITS = 1, 2, 10
RATE, DECAY = 0.005, 0.02


def latest(series: ndarray, lags: int) -> ndarray:
    """The inputs for forecasting the period after the last, as [pair, input] with the newest lag first."""
    return series[:, : -lags - 1 : -1].reshape(len(series), lags * series.shape[2])


def lagged(series: ndarray, lags: int) -> tuple[ndarray, ndarray]:
    ends = range(lags, series.shape[1])
    return np.vstack([latest(series[:, :end], lags) for end in ends]), np.vstack([series[:, end] for end in ends])


def fit_var(series: ndarray, lags: int = VAR_LAGS, ridge: float = 1) -> ndarray:
    """y(t) = c + sum of B_i y(t - i), by ridge regression. Returns [c; B_1; ...] as [1 + input, variable]."""
    inputs, outputs = lagged(series.astype(float), lags)
    inputs = np.c_[np.ones(len(inputs)), inputs]
    penalty = ridge * np.diag(np.arange(inputs.shape[1]) > 0)
    return np.linalg.lstsq(inputs.T @ inputs + penalty, inputs.T @ outputs)[0]


def forecast_var(coefficients: ndarray, series: ndarray) -> ndarray:
    return coefficients[0] + latest(series, (len(coefficients) - 1) // series.shape[2]) @ coefficients[1:]


def fit_narx(series: ndarray, seed: int) -> Network:
    """The first variable, from its own lags and those of the others."""
    inputs, outputs = lagged(series, NARX_LAGS)
    mean, spread, size = inputs.mean(axis=0), inputs.std(axis=0) + 0.05, outputs[:, 0].std() + 1e-6
    batch = min(len(inputs) // 20 + 1, 1024)
    network = MLPRegressor(
        hidden_layer_sizes=(NARX_UNITS,),
        activation="tanh",
        batch_size=batch,
        learning_rate_init=RATE,
        alpha=DECAY * batch,  # scikit-learn divides it by the batch's size.
        early_stopping=len(inputs) > 100,
        n_iter_no_change=5,
        max_iter=60,
        random_state=seed,
    ).fit((inputs - mean) / spread, outputs[:, 0] / size)
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    hidden = hidden.T / spread
    return Network(
        weights=[hidden, size * output.T], biases=[hidden_bias - hidden @ mean, size * output_bias], activation="tanh"
    )


def forecast_narx(network: Network, series: ndarray) -> ndarray:
    return network.margin(latest(series, NARX_LAGS).T)


def input_importance(network: Network, series: ndarray) -> ndarray:
    """Each variable's connection weights, input to hidden times hidden to output, per standard deviation."""
    paths = (network.weights[1] @ network.weights[0]).reshape(NARX_LAGS, -1).sum(axis=0)
    return paths * series.std(axis=(0, 1))
