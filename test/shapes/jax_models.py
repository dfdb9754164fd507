"""Small JAX programs with symbolic sizes, which between them use most ways to change a size."""

from typing import Callable, Iterator

import jax
import jax.numpy as jnp
from jax import export, lax


def unet(image, kernel):
    """Strided, dilated and transposed convolutions and pooling, on an image of any size."""
    layout = ("NHWC", "HWIO", "NHWC")
    down = lax.conv_general_dilated(image, kernel, (2, 2), "SAME", dimension_numbers=layout)
    wide = lax.conv_general_dilated(down, kernel, (1, 1), "VALID", rhs_dilation=(2, 1),
                                    dimension_numbers=layout)
    pooled = lax.reduce_window(wide, -jnp.inf, lax.max, (1, 2, 3, 1), (1, 2, 2, 1), "VALID")
    up = lax.conv_general_dilated(pooled, kernel, (1, 1), ((2, 1), (0, 2)), lhs_dilation=(2, 2),
                                  dimension_numbers=layout)
    return jax.nn.gelu(up, approximate=False).reshape(image.shape[0], -1), down[:, ::3, 1:]


def decoder(cache, fresh, table, tokens):
    """A cache that grows, a mask, a lookup, and a branch."""
    keys = jnp.concatenate([cache, fresh + table[tokens]], axis=1)
    scores = jnp.einsum("bqd,bkd->bqk", fresh, keys)
    mask = jnp.tril(jnp.ones(scores.shape[1:], bool))
    mixed = jax.nn.softmax(jnp.where(mask, scores, -1e9)) @ keys
    padded = jnp.pad(mixed, ((0, 0), (2, 3), (0, 0)))
    chosen = lax.cond(scores.sum() > 0, jnp.sin, lambda x: jnp.flip(x, 1), padded)
    return chosen.reshape(-1, 8), keys[:, -2:], jnp.roll(keys, 1, 1)


def spectrum(signal, window):
    """Sizes that are given as multiples and sums, with transforms and interior padding."""
    frames = signal.reshape(signal.shape[0], -1, 4)
    spread = lax.pad(frames, 0.0, ((0, 0, 0), (1, 2, 1), (0, 0, 0)))
    power = jnp.abs(jnp.fft.rfft(spread, axis=2))
    left, right = jnp.split(signal, 2, axis=1)
    return (jnp.tile(power, (2, 1, 1)), jnp.stack([left, right]), jnp.diff(window),
            jnp.outer(window, window).ravel(), jnp.repeat(window, 3))


def graph(nodes, senders, receivers, weights):
    """Gathers, scatters and sorts, in a loop."""
    def step(_, state):
        messages = jnp.tanh(state[senders] @ weights)
        return state + jax.ops.segment_sum(messages, receivers, nodes.shape[0])

    state = lax.fori_loop(0, 3, step, nodes)
    order = jnp.argsort(state[:, 0])
    degrees = jax.nn.one_hot(senders, nodes.shape[0]).sum(0)
    return state[order], lax.cummax(degrees), lax.top_k(state, 2)[0], jnp.append(senders, order)


def solver(matrix, right):
    """A loop on a condition, a switch, and sizes with min, max and mod."""
    size = matrix.shape[0]
    shifted = matrix @ matrix.T + jnp.eye(size)
    solved = lax.while_loop(lambda x: jnp.abs(x).max() > 1, lambda x: shifted @ x / 9, right)
    picked = lax.switch(jnp.argmax(solved[0]), [jnp.exp, jax.scipy.special.erf, jnp.square], solved)
    head = lax.dynamic_slice_in_dim(picked, 1, jax.core.min_dim(size, 6))
    rest = jnp.zeros((size % 4 + 1, jax.core.max_dim(size, right.shape[1]), size // 3))
    return head, rest, jnp.diagonal(shifted), jnp.kron(right, right)


F32, I32 = jnp.float32, jnp.int32
MODELS: list[tuple[Callable, list, list[str]]] = [
    (unet, [("b, h, w, 4", F32), ("3, 3, 4, 4", F32)], ["h >= 16", "w >= 16"]),
    (decoder, [("b, p, 8", F32), ("b, t, 8", F32), ("50, 8", F32), ("b, t", I32)], []),
    (spectrum, [("b, 4 * n", F32), ("m + 2", F32)], []),
    (graph, [("n, 8", F32), ("e", I32), ("e", I32), ("8, 8", F32)], []),
    (solver, [("n, n", F32), ("n, k", F32)], []),
]


def export_all() -> Iterator[tuple[str, str]]:
    """The name and the text of each model."""
    for function, arguments, constraints in MODELS:
        scope = export.SymbolicScope(constraints)
        specs = [jax.ShapeDtypeStruct(export.symbolic_shape(shape, scope=scope), dtype)
                 for shape, dtype in arguments]
        yield function.__name__, export.export(jax.jit(function))(*specs).mlir_module()
