"""Each loss beside its derivatives. A loss knows only scores z and targets t."""

import numpy as np

from explorer.data.arrays import Floats


def sigmoid(z: Floats) -> Floats:
    """σ(z) = 1 / (1 + e^−z), with the exponent capped where σ is already below 1e-300."""
    result: Floats = 1 / (1 + np.exp(np.minimum(-z, 700)))
    return result


def softplus(z: Floats) -> Floats:
    """log(1 + e^z), which never overflows."""
    result: Floats = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
    return result


def softmax(z: Floats) -> Floats:
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    result: Floats = powers / powers.sum(axis=1, keepdims=True)
    return result


class Loss:
    title: str
    sharpest: float  # the largest second derivative, which sets a safe learning rate
    convex = True
    curves_upward = False  # smooth and strictly convex, as Newton's method needs
    gives_probability = False

    def value(self, z: Floats, t: Floats) -> Floats:
        raise NotImplementedError

    def slope(self, z: Floats, t: Floats) -> Floats:
        """∂loss/∂z"""
        raise NotImplementedError

    def curvature(self, z: Floats) -> Floats:
        """∂²loss/∂z²"""
        raise NotImplementedError


class Square(Loss):
    title = "Square"
    sharpest = 1.0
    curves_upward = True

    def value(self, z: Floats, t: Floats) -> Floats:
        return 0.5 * (z - t) ** 2

    def slope(self, z: Floats, t: Floats) -> Floats:
        return z - t

    def curvature(self, z: Floats) -> Floats:
        return np.ones_like(z)


class SigmoidSquare(Loss):
    title = "Sigmoid + square"
    sharpest = 0.078
    convex = False
    gives_probability = True

    def value(self, z: Floats, t: Floats) -> Floats:
        return 0.5 * (sigmoid(z) - t) ** 2

    def slope(self, z: Floats, t: Floats) -> Floats:
        y = sigmoid(z)
        return (y - t) * y * (1 - y)


class CrossEntropy(Loss):
    title = "Cross-entropy"
    sharpest = 0.25
    curves_upward = True
    gives_probability = True

    def value(self, z: Floats, t: Floats) -> Floats:
        # t log(1 + e^−z) + (1 − t) log(1 + e^z), of which t ∈ {0, 1} leaves one term.
        return softplus((1 - 2 * t) * z)

    def slope(self, z: Floats, t: Floats) -> Floats:
        return sigmoid(z) - t

    def curvature(self, z: Floats) -> Floats:
        return sigmoid(z) * sigmoid(-z)


class Hinge(Loss):
    title = "Hinge"
    sharpest = 2.0  # a corner has no curvature; this keeps the hovering around it small

    def value(self, z: Floats, t: Floats) -> Floats:
        return np.maximum(0, 1 - (2 * t - 1) * z)

    def slope(self, z: Floats, t: Floats) -> Floats:
        sign = 2 * t - 1
        return np.where(sign * z < 1, -sign, 0.0)


class ZeroOne(Loss):
    title = "Zero-one"
    sharpest = 1.0  # flat everywhere, so any learning rate does the same
    convex = False

    def value(self, z: Floats, t: Floats) -> Floats:
        return np.not_equal(z >= 0, t > 0).astype(np.float64)

    def slope(self, z: Floats, t: Floats) -> Floats:
        return np.zeros_like(z)


class SoftmaxCrossEntropy(Loss):
    """Here z has one column per class, and t is one-hot."""

    title = "Cross-entropy"
    sharpest = 0.5
    curves_upward = True
    gives_probability = True

    def value(self, z: Floats, t: Floats) -> Floats:
        z = z - z.max(axis=1, keepdims=True)
        result: Floats = np.log(np.exp(z).sum(axis=1)) - (z * t).sum(axis=1)
        return result

    def slope(self, z: Floats, t: Floats) -> Floats:
        return softmax(z) - t


SQUARE, CROSS_ENTROPY, ZERO_ONE = Square(), CrossEntropy(), ZeroOne()
SOFTMAX_CROSS_ENTROPY = SoftmaxCrossEntropy()
LOSSES: dict[str, Loss] = {
    "cross-entropy": CROSS_ENTROPY,
    "square": SQUARE,
    "sigmoid-square": SigmoidSquare(),
    "hinge": Hinge(),
    "zero-one": ZERO_ONE,
}
