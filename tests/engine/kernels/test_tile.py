"""What an Arm machine chooses and compiles, checked on any processor."""

import re

import pytest
from llvmlite import binding, ir
from numba import config, types
from numba.core.registry import cpu_target

from polyseme.engine.kernels import target, tile

LINUX = "aarch64-unknown-linux-gnu", "generic", "+crc,+fp-armv8,+lse,+neon,-sve"
MAC = "arm64-apple-darwin24.0.0", "apple-m1", ""


@pytest.fixture
def pretend(monkeypatch):
    def pretend(machine, has_sdot, variable=None):
        system, processor, listed = machine
        features = listed if variable is None else variable
        monkeypatch.setattr(config, "CPU_FEATURES", variable)
        monkeypatch.setitem(target.__cpu_features__, "ASIMDDP", has_sdot)
        monkeypatch.setattr(target, "TARGET", (system, processor, features))
        monkeypatch.setattr(target, "FEATURES", target._detect())
        monkeypatch.setattr(tile, "_CHOSEN", tile._choose(target.FEATURES))

    return pretend


def cross_compile():
    """The tile's assembly, from a function that has only the features that numba knows of."""
    floats, context = types.float32, cpu_target.target_context
    weights = types.int8[:, :, ::1], types.int32[::1], floats[::1]
    arrays = types.Tuple([types.uint8[:, ::1], floats[::1], *weights, floats[:, ::1]])
    signature, generate = tile.tile._defn(None, arrays, None)
    kind = ir.FunctionType(ir.VoidType(), [context.get_value_type(a) for a in signature.args])
    function = ir.Function(ir.Module(), kind, "caller")
    builder = ir.IRBuilder(function.append_basic_block())
    generate(context, builder, signature, function.args)
    builder.ret_void()

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    system, processor, features = target.TARGET
    machine = binding.Target.from_triple(system).create_target_machine(processor, features, opt=3)
    module = binding.parse_assembly(str(function.module))
    module.triple, module.data_layout = system, str(machine.target_data)
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(3))
    passes.getModulePassManager().run(module, passes)
    return machine.emit_assembly(module)


@pytest.mark.parametrize(
    ("has_sdot", "variable", "dot"),
    [
        (True, None, tile._sdot),
        (False, None, tile._plain),
        (True, "", tile._plain),
        (True, "+neon,-dotprod", tile._plain),
        (True, "+neon,+dotprod", tile._sdot),
    ],
)
@pytest.mark.parametrize("machine", [LINUX, MAC])
def test_sdot_is_chosen_where_it_exists_and_is_allowed(pretend, machine, has_sdot, variable, dot):
    pretend(machine, has_sdot, variable)
    assert tile._CHOSEN.dot is dot


@pytest.mark.parametrize("machine", [LINUX, MAC])
def test_the_loops_take_inputs_by_lane_and_keep_their_sums_in_registers(pretend, machine):
    pretend(machine, has_sdot=True)
    loops = [block for block in re.split(r"LBB\w+:", cross_compile()) if "sdot" in block]
    assert len(loops) >= tile._CHOSEN.rows
    for loop in loops:
        body = loop[loop.index("sdot") : loop.rindex("sdot")]
        assert not re.search(r"\[(sp|x29)\b|\b(dup|ld1r)\b", body)


def test_a_processor_without_sdot_gets_none(pretend):
    pretend(LINUX, has_sdot=False)
    assert "sdot" not in cross_compile()
