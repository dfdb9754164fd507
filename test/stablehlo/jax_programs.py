"""Small JAX programs that between them use most of StableHLO, exported as text."""

import jax
import jax.numpy as jnp
from jax import export, lax

PROGRAMS = []


def program(*shapes, is_static=False):
    """A shape may name the sizes b and t, and start with an element type."""
    def add(function):
        PROGRAMS.append((function, shapes, is_static))
        return function
    return add


@program("b, t, 16", "16, 48", "i32 b, t", "50, 16")
def attention(x, weights, tokens, table):
    q, k, v = jnp.split((x + table[tokens]) @ weights, 3, axis=-1)
    heads = [each.reshape(*x.shape[:2], 4, 4).transpose(0, 2, 1, 3) for each in (q, k, v)]
    scores = jnp.einsum("bhqd,bhkd->bhqk", *heads[:2], precision="highest")
    scores = jnp.where(jnp.tri(x.shape[1], dtype=bool), scores, -1e9)
    return jax.nn.gelu(jax.nn.softmax(scores) @ heads[2]) * lax.rsqrt(x.var())


@program("b, 12, 12, 4", "3, 3, 2, 6")
def pooled_gradient(image, kernel):
    def loss(image, kernel):
        features = lax.conv_general_dilated(
            image, kernel, (2, 1), "SAME", rhs_dilation=(1, 2), feature_group_count=2,
            dimension_numbers=("NHWC", "HWIO", "NHWC"))
        pooled = lax.reduce_window(features, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")
        return jax.nn.sigmoid(pooled).sum()
    return jax.grad(loss, (0, 1))(image, kernel)


@program("t, b, 8", "8, 8")
def recurrent(steps, weights):
    def step(state, x):
        state = jnp.tanh(state @ weights + x)
        return state, lax.cond(state.sum() > 0, jnp.sin, jnp.cos, state)
    return lax.scan(step, jnp.zeros_like(steps[0]), steps)


@program("b, 10", "i32 b")
def sampling(logits, seeds):
    values, order = lax.top_k(logits, 3)
    noise = jax.random.uniform(jax.random.key(seeds[0]), (10,))
    counts = jnp.zeros((10,), jnp.int32).at[order].add(1)
    return values, counts, jnp.argsort(logits + noise), jnp.argmax(logits, 1), logits.cumsum(1)


@program("b, t, 6", "i32 2")
def layout(x, starts):
    padded = lax.pad(x, 0.0, ((0, 0, 0), (2, 1, 1), (1, -1, 0)))
    joined = jnp.concatenate([padded, x[:, ::-1]], 1)[:, 1:, ::2]
    part = lax.dynamic_slice(x, (0, starts[0], starts[1]), (1, 1, 4))
    return joined.reshape(-1, 3), lax.dynamic_update_slice(x, part, (0, starts[1], 0))


@program("b, 8")
def scalars(x):
    bits = lax.bitcast_convert_type(x, jnp.uint8)
    whole = lax.clamp(-3, x.astype(jnp.int32), 9)
    picked = lax.switch(whole[0, 0], [jnp.floor, jnp.log1p, jnp.cbrt, jnp.round], x)
    return (lax.population_count(bits) ^ ~bits, lax.clz(whole % 3 << 1), jnp.isfinite(picked),
            lax.reduce_precision(jnp.arctan2(x, x ** 1.5), 5, 10), jnp.sign(x), jnp.expm1(x),
            lax.optimization_barrier(x.astype(jnp.bfloat16)), jax.scipy.special.erf(x))


@program("3, 4, 4", "3, 4, 8", "u32 4", is_static=True)
def spectral(matrices, x, key):
    solved = lax.linalg.triangular_solve(lax.linalg.cholesky(matrices), x, left_side=True)
    spectrum = jnp.fft.rfft2(solved)
    return (jnp.fft.irfft(spectrum), abs(jnp.fft.fft(lax.complex(x, x))), spectrum.imag,
            lax.rng_bit_generator(key, (2, 5)), lax.rng_uniform(0.0, 1.0, (3, 2)))


@program("16, 8", is_static=True)
def collectives(x):
    def each(x):
        return (lax.psum(x, "i"), lax.all_gather(x, "i", tiled=True),
                lax.psum_scatter(x, "i", tiled=True), lax.all_to_all(x, "i", 1, 0, tiled=True),
                lax.ppermute(x, "i", [(0, 1), (1, 2), (2, 3)]) + lax.axis_index("i"))
    rows = jax.sharding.PartitionSpec("i")
    return jax.shard_map(each, mesh=jax.sharding.AbstractMesh((4,), ("i",)), in_specs=rows,
                         out_specs=rows, check_vma=False)(x)


def describe(shape, sizes):
    kind, _, rest = shape.partition(" ")
    element = {"i32": jnp.int32, "u32": jnp.uint32}.get(kind)
    dims = (rest if element else shape).split(", ")
    return jax.ShapeDtypeStruct([sizes[dim] if dim in sizes else int(dim) for dim in dims],
                                element or jnp.float32)


def export_all():
    """Each with fixed sizes, and with symbolic ones. For a TPU, little becomes a custom call."""
    fixed, symbolic = {"b": 2, "t": 5}, dict(zip("bt", export.symbolic_shape("b, t")))
    return [export.export(jax.jit(function), platforms=["tpu"])(
                *[describe(shape, sizes) for shape in shapes]).mlir_module()
            for function, shapes, is_static in PROGRAMS
            for sizes in ([fixed] if is_static else [fixed, symbolic])]
