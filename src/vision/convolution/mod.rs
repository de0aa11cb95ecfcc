//! An operator for tract's plans, for the small convolutions that these networks are made of.
//!
//! tract copies every window of a picture before it multiplies, which on so few channels doubles the time.
//! Processors other than x86-64 with AVX2 keep tract's own operator.

mod kernel;

use tract_onnx::tract_core::internal::*;
use tract_onnx::tract_core::ops::binary::TypedBinOp;
use tract_onnx::tract_core::ops::cnn::{Conv, KernelFormat, PaddingSpec};
use tract_onnx::tract_core::ops::math::Max;
use tract_onnx::tract_core::ops::nn::DataFormat;

use kernel::{Instructions, Kernel, LANES, Shape};

/// Moves of the channels' axis.
const TO_LAST: AxisOp = AxisOp::Move(1, 3);
const TO_FIRST: AxisOp = AxisOp::Move(3, 1);

#[derive(Clone, Debug, PartialEq)]
struct RectifiedConv(Kernel);

// Weights are never NaN.
impl Eq for RectifiedConv {}

impl RectifiedConv {
    fn output_shape(&self) -> [usize; 4] {
        let [height, width] = self.0.shape.output_size();
        [1, height, width, self.0.shape.outputs]
    }
}

impl Op for RectifiedConv {
    fn name(&self) -> StaticName {
        "RectifiedConv".into()
    }

    op_as_typed_op!();
}

impl EvalOp for RectifiedConv {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let mut output = Tensor::zero::<f32>(&self.output_shape())?;
        self.0.apply(
            inputs[0].try_as_plain_ram()?.as_slice()?,
            output.try_as_plain_ram_mut()?.as_slice_mut()?,
        );
        Ok(tvec!(output.into_tvalue()))
    }
}

impl TypedOp for RectifiedConv {
    fn output_facts(&self, _: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        Ok(tvec!(f32::fact(self.output_shape())))
    }

    as_op!();
}

/// Puts the operator wherever it fits, if the processor has the instructions for it.
pub(super) fn substitute(model: &mut TypedModel) -> TractResult<()> {
    match Instructions::present().last() {
        Some(best) => substitute_with(best, model),
        None => Ok(()),
    }
}

fn substitute_with(instructions: Instructions, model: &mut TypedModel) -> TractResult<()> {
    // So that a ReLU's zero shows.
    model.prop_consts()?;
    for id in model.eval_order()? {
        if let Some(patch) = replacement(instructions, model, model.node(id))? {
            patch.apply(model)?;
        }
    }
    model.compact()
}

fn replacement(
    instructions: Instructions,
    model: &TypedModel,
    node: &TypedNode,
) -> TractResult<Option<TypedModelPatch>> {
    let Some(conv) = node.op_as::<Conv>() else {
        return Ok(None);
    };
    let name = &node.name;
    let facts = model.node_input_facts(node.id)?;
    let (Some(shape), Some(relu)) = (shape_of(conv, facts[0]), relu_after(model, node)?) else {
        return Ok(None);
    };
    let (Some(weights), Some(biases)) = (&facts[1].konst, &facts[2].konst) else {
        return Ok(None);
    };
    let biases = biases
        .clone()
        .into_tensor()
        .broadcast_to_shape(&[shape.outputs])?;
    let kernel = Kernel::new(
        instructions,
        shape,
        weights.try_as_plain_ram()?.as_slice()?,
        biases.try_as_plain_ram()?.as_slice()?,
    );
    let mut patch = TypedModelPatch::default();
    let before = model.node(node.inputs[0].node);
    let mut wire;
    if before.op_as::<AxisOp>() == Some(&TO_FIRST) {
        wire = patch.taps(model, &before.inputs)?;
    } else {
        wire = patch.taps(model, &node.inputs[..1])?;
        wire = patch.wire_node(format!("{name}.last"), TO_LAST, &wire)?;
    }
    wire = patch.wire_node(format!("{name}.rectified"), RectifiedConv(kernel), &wire)?;
    wire = patch.wire_node(format!("{name}.first"), TO_FIRST, &wire)?;
    patch.shunt_outside(model, relu, wire[0])?;
    Ok(Some(patch))
}

/// None for a convolution that [`Kernel`] cannot do.
fn shape_of(conv: &Conv, input: &TypedFact) -> Option<Shape> {
    let spec = &conv.pool_spec;
    let &[1, inputs, height, width] = input.shape.as_concrete()? else {
        return None;
    };
    let (PaddingSpec::Explicit(before, after) | PaddingSpec::ExplicitOnnxPool(before, after, _)) =
        &spec.padding
    else {
        return None;
    };
    let shape = Shape {
        height,
        width,
        inputs,
        outputs: conv.output_channels(),
        side: spec.kernel_shape[0],
        stride: spec.stride(0),
        padding: before[0],
    };
    let is_plain = conv.group == 1
        && conv.kernel_fmt == KernelFormat::OIHW
        && spec.data_format == DataFormat::NCHW
        && *spec.dilations() == [1, 1];
    let is_square = spec.kernel_shape[1] == shape.side
        && spec.stride(1) == shape.stride
        && before.iter().chain(after).all(|&it| it == shape.padding);
    (is_plain && is_square && shape.outputs.is_multiple_of(LANES)).then_some(shape)
}

/// The outlet of the ReLU that alone takes this node's output.
fn relu_after(model: &TypedModel, node: &TypedNode) -> TractResult<Option<OutletId>> {
    let Some(next) = model.single_succ(node.id)? else {
        return Ok(None);
    };
    let is_max = next
        .op_as::<TypedBinOp>()
        .is_some_and(|op| op.0.is::<Max>());
    let is_zero = |fact: &&TypedFact| {
        let value = fact.uniform.as_ref();
        value.is_some_and(|value| value.is_zero().unwrap_or(false))
    };
    let has_zero = model.node_input_facts(next.id)?.iter().any(is_zero);
    Ok((is_max && has_zero).then(|| next.id.into()))
}

#[cfg(test)]
mod tests {
    use tract_onnx::prelude::InferenceModelExt;

    use super::*;

    fn output(model: TypedModel, input: &Tensor) -> TValue {
        let plan = model.into_optimized().unwrap().into_runnable().unwrap();
        plan.run(tvec!(input.clone().into())).unwrap().remove(0)
    }

    #[test]
    fn each_network_gives_what_tract_alone_gives() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (name, side, convolutions) in [("point", 32, 5), ("glyph", 40, 7), ("finder", 320, 11)]
        {
            let path = format!("{}/models/{name}.onnx", env!("CARGO_MANIFEST_DIR"));
            let plain = tract_onnx::onnx().model_for_path(path).unwrap();
            let plain = plain.into_typed().unwrap();
            let noise: Vec<f32> = (0..3 * side * side).map(|_| rng.f32() - 0.5).collect();
            let input = Tensor::from_shape(&[1, 3, side, side], &noise).unwrap();
            let expected = output(plain.clone(), &input);
            for instructions in Instructions::present() {
                let mut model = plain.clone();
                substitute_with(instructions, &mut model).unwrap();
                let nodes = model.nodes().iter();
                let replaced = nodes.filter(|node| node.op_is::<RectifiedConv>());
                assert_eq!(replaced.count(), convolutions, "{name}");
                output(model, &input).close_enough(&expected, true).unwrap();
            }
        }
    }
}
