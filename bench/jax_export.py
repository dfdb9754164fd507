"""Prints JAX's export of a deep model that takes `b x t x 64` numbers.

Usage: jax_export.py transformer|convolutions LAYERS
"""

import sys

import jax
import jax.numpy as jnp
from jax import Array, export
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir


def normalize(x: Array) -> Array:
    centred = x - x.mean(-1, keepdims=True)
    return centred * jax.lax.rsqrt((centred ** 2).mean(-1, keepdims=True) + 1e-5)


def transformer(x: Array, weights: Array, layer: int) -> Array:
    b, t, width = x.shape
    normal = normalize(x)
    q, k, v = ((normal @ weights * (layer + j + 1.0)).reshape(b, t, 4, 16) for j in range(3))
    scores = jnp.einsum("bthd,bshd->bhts", q, k)
    scores = jnp.where(jnp.tril(jnp.ones((t, t), bool)), scores, -1e9)
    x += jnp.einsum("bhts,bshd->bthd", jax.nn.softmax(scores), v).reshape(b, t, width) @ weights
    return x + jax.nn.gelu(normalize(x) @ weights) @ weights


def convolutions(x: Array, weights: Array, layer: int) -> Array:
    y = jax.lax.conv_general_dilated(x, weights.reshape(1, 64, 64), (1,), "SAME",
                                     dimension_numbers=("NWC", "WIO", "NWC"))
    x = jax.nn.relu(x + y * (layer + 0.5))
    return jnp.concatenate([x[:, 1:], x[:, :1]], 1)


def model(x: Array, weights: Array) -> Array:
    step = {"transformer": transformer, "convolutions": convolutions}[sys.argv[1]]
    for layer in range(int(sys.argv[2])):
        x = step(x, weights, layer)
    return x


if __name__ == "__main__":
    shapes = export.symbolic_shape("b, t, 64", constraints=["t >= 2"]), (64, 64)
    exported = export.export(jax.jit(model))(
        *(jax.ShapeDtypeStruct(shape, jnp.float32) for shape in shapes))
    # Printed anew, to be without locations.
    print(ir.Module.parse(exported.mlir_module(), make_ir_context()))
