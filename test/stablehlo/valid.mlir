// Each op that jaxlib has, as jaxlib prints it.
module {
  func.func @elementwise(%arg0: tensor<4xf32>, %arg1: tensor<4xi32>, %arg2: tensor<4xi1>, %arg3: tensor<4xcomplex<f32>>, %arg4: tensor<f32>, %arg5: tensor<?xf32>) {
    %0 = stablehlo.abs %arg0 : tensor<4xf32>
    %1 = stablehlo.cbrt %arg0 : tensor<4xf32>
    %2 = stablehlo.ceil %arg0 : tensor<4xf32>
    %3 = stablehlo.cosine %arg0 : tensor<4xf32>
    %4 = stablehlo.exponential_minus_one %arg0 : tensor<4xf32>
    %5 = stablehlo.floor %arg0 : tensor<4xf32>
    %6 = stablehlo.log %arg0 : tensor<4xf32>
    %7 = stablehlo.log_plus_one %arg0 : tensor<4xf32>
    %8 = stablehlo.logistic %arg0 : tensor<4xf32>
    %9 = stablehlo.negate %arg0 : tensor<4xf32>
    %10 = stablehlo.round_nearest_afz %arg0 : tensor<4xf32>
    %11 = stablehlo.round_nearest_even %arg0 : tensor<4xf32>
    %12 = stablehlo.rsqrt %arg0 : tensor<4xf32>
    %13 = stablehlo.sign %arg0 : tensor<4xf32>
    %14 = stablehlo.sine %arg0 : tensor<4xf32>
    %15 = stablehlo.sqrt %arg0 : tensor<4xf32>
    %16 = stablehlo.tan %arg0 : tensor<4xf32>
    %17 = stablehlo.tanh %arg0 : tensor<4xf32>
    %18 = stablehlo.count_leading_zeros %arg1 : tensor<4xi32>
    %19 = stablehlo.not %arg1 : tensor<4xi32>
    %20 = stablehlo.popcnt %arg1 : tensor<4xi32>
    %21 = stablehlo.atan2 %arg0, %arg0 : tensor<4xf32>
    %22 = stablehlo.divide %arg0, %arg0 : tensor<4xf32>
    %23 = stablehlo.maximum %arg0, %arg0 : tensor<4xf32>
    %24 = stablehlo.minimum %arg0, %arg0 : tensor<4xf32>
    %25 = stablehlo.multiply %arg0, %arg0 : tensor<4xf32>
    %26 = stablehlo.power %arg0, %arg0 : tensor<4xf32>
    %27 = stablehlo.remainder %arg0, %arg0 : tensor<4xf32>
    %28 = stablehlo.subtract %arg0, %arg0 : tensor<4xf32>
    %29 = stablehlo.and %arg1, %arg1 : tensor<4xi32>
    %30 = stablehlo.or %arg1, %arg1 : tensor<4xi32>
    %31 = stablehlo.xor %arg1, %arg1 : tensor<4xi32>
    %32 = stablehlo.shift_left %arg1, %arg1 : tensor<4xi32>
    %33 = stablehlo.shift_right_arithmetic %arg1, %arg1 : tensor<4xi32>
    %34 = stablehlo.shift_right_logical %arg1, %arg1 : tensor<4xi32>
    %35 = stablehlo.add %arg0, %arg5 {note} : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
    %36 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e-05, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
    %37 = stablehlo.real %arg3 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
    %38 = stablehlo.imag %arg3 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
    %39 = stablehlo.complex %arg0, %arg0 : tensor<4xcomplex<f32>>
    %40 = stablehlo.convert %arg0 : (tensor<4xf32>) -> tensor<4xi32>
    %41 = stablehlo.bitcast_convert %arg0 : (tensor<4xf32>) -> tensor<4x2xi16>
    %42 = stablehlo.is_finite %arg0 : (tensor<4xf32>) -> tensor<4xi1>
    %43 = stablehlo.clamp %arg4, %arg0, %arg4 : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %44 = stablehlo.compare LT, %arg0, %arg0, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %45 = stablehlo.select %arg2, %arg0, %arg0 : tensor<4xi1>, tensor<4xf32>
    %46 = stablehlo.select %arg2, %arg0, %arg5 : (tensor<4xi1>, tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
    %47 = stablehlo.reduce_precision %arg0, format = e5m10 : tensor<4xf32>
    return
  }
  func.func @layout(%arg0: tensor<4x6xf32>, %arg1: tensor<f32>, %arg2: tensor<i32>, %arg3: tensor<2xi32>, %arg4: tensor<3x1xi32>, %arg5: tensor<3x6xf32>) {
    %c = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
    %cst = stablehlo.constant {note} dense<1.500000e+00> : tensor<f32>
    %0 = stablehlo.iota dim = 1 : tensor<4x6xf32>
    %1 = stablehlo.dynamic_iota %arg3, dim = 0 : (tensor<2xi32>) -> tensor<?x?xf32>
    %2 = stablehlo.broadcast %arg0, sizes = [2] : (tensor<4x6xf32>) -> tensor<2x4x6xf32>
    %3 = stablehlo.broadcast_in_dim %arg0, dims = [2, 0] : (tensor<4x6xf32>) -> tensor<6x2x4xf32>
    %4 = stablehlo.dynamic_broadcast_in_dim %arg1, %arg3, dims = [] : (tensor<f32>, tensor<2xi32>) -> tensor<?x?xf32>
    %5 = stablehlo.reshape %arg0 : (tensor<4x6xf32>) -> tensor<24xf32>
    %6 = stablehlo.dynamic_reshape %arg0, %arg3 : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
    %7 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<4x6xf32>) -> tensor<6x4xf32>
    %8 = stablehlo.reverse %arg0, dims = [1] : tensor<4x6xf32>
    %9 = stablehlo.concatenate %arg0, %arg5, dim = 0 : (tensor<4x6xf32>, tensor<3x6xf32>) -> tensor<7x6xf32>
    %10 = stablehlo.pad %arg0, %arg1, low = [1, -1], high = [0, 0], interior = [2, 0] : (tensor<4x6xf32>, tensor<f32>) -> tensor<11x5xf32>
    %11 = stablehlo.dynamic_pad %arg0, %arg1, %arg3, %arg3, %arg3 : (tensor<4x6xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
    %12 = stablehlo.slice %arg0 [1:3, 0:5:2] : (tensor<4x6xf32>) -> tensor<2x3xf32>
    %13 = stablehlo.real_dynamic_slice %arg0, %arg3, %arg3, %arg3 : (tensor<4x6xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xf32>
    %14 = stablehlo.dynamic_slice %arg0, %arg2, %arg2, sizes = [2, 2] : (tensor<4x6xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
    %15 = stablehlo.dynamic_update_slice %arg0, %arg5, %arg2, %arg2 : (tensor<4x6xf32>, tensor<3x6xf32>, tensor<i32>, tensor<i32>) -> tensor<4x6xf32>
    %16 = stablehlo.get_dimension_size %arg0, dim = 1 : (tensor<4x6xf32>) -> tensor<i32>
    %17 = stablehlo.set_dimension_size %arg0, %arg2, dim = 0 : (tensor<4x6xf32>, tensor<i32>) -> tensor<?x6xf32, #stablehlo.bounds<4, ?>>
    %18 = "stablehlo.gather"(%arg0, %arg4) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 6>}> : (tensor<4x6xf32>, tensor<3x1xi32>) -> tensor<3x6xf32>
    %19 = "stablehlo.dynamic_gather"(%arg0, %arg4, %arg3) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<4x6xf32>, tensor<3x1xi32>, tensor<2xi32>) -> tensor<3x?xf32>
    %20 = "stablehlo.torch_index_select"(%arg0, %arg3) <{batch_dims = 0 : i64, dim = 0 : i64}> : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<2x6xf32>
    %21 = "stablehlo.scatter"(%arg0, %arg4, %arg5) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%arg6: tensor<f32>, %arg7: tensor<f32>):
      %22 = stablehlo.add %arg6, %arg7 : tensor<f32>
      stablehlo.return %22 : tensor<f32>
    }) : (tensor<4x6xf32>, tensor<3x1xi32>, tensor<3x6xf32>) -> tensor<4x6xf32>
    return
  }
  func.func @numeric(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>, %arg2: tensor<f32>, %arg3: tensor<1x8x2xf32>, %arg4: tensor<3x2x5xf32>, %arg5: tensor<1x2xi32>, %arg6: tensor<2xf32>, %arg7: tensor<2xui64>) {
    %0 = stablehlo.dot %arg0, %arg1, precision = [DEFAULT, HIGHEST] : (tensor<4x4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %1 = stablehlo.dot_general %arg0, %arg0, batching_dims = [0] x [1], contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4xf32>
    %2 = stablehlo.einsum %arg0, %arg1, config = "ab,b->a" : (tensor<4x4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %3 = stablehlo.unary_einsum %arg0, config = "ab->a" : (tensor<4x4xf32>) -> tensor<4xf32>
    %4 = stablehlo.convolution(%arg3, %arg4) dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0], window = {stride = [2], pad = [[1, 0]], lhs_dilate = [1], rhs_dilate = [2], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x5xf32>) -> tensor<1x5x3xf32>
    %5 = "stablehlo.dynamic_conv"(%arg3, %arg4, %arg5) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}> : (tensor<1x8x2xf32>, tensor<3x2x5xf32>, tensor<1x2xi32>) -> tensor<1x?x5xf32>
    %6 = stablehlo.reduce(%arg0 init: %arg2) applies stablehlo.maximum across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
    %7:2 = stablehlo.reduce(%arg0 init: %arg2), (%arg0 init: %arg2) across dimensions = [0] : (tensor<4x4xf32>, tensor<4x4xf32>, tensor<f32>, tensor<f32>) -> (tensor<4xf32>, tensor<4xf32>)
     reducer(%arg8: tensor<f32>, %arg10: tensor<f32>) (%arg9: tensor<f32>, %arg11: tensor<f32>)  {
      stablehlo.return %arg8, %arg11 : tensor<f32>, tensor<f32>
    }
    %8 = "stablehlo.reduce_window"(%arg1, %arg2) <{padding = dense<[[0, 1]]> : tensor<1x2xi64>, window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}> ({
    ^bb0(%arg8: tensor<f32>, %arg9: tensor<f32>):
      %17 = stablehlo.add %arg8, %arg9 : tensor<f32>
      stablehlo.return %17 : tensor<f32>
    }) : (tensor<4xf32>, tensor<f32>) -> tensor<2xf32>
    %9 = "stablehlo.select_and_scatter"(%arg1, %arg6, %arg2) <{window_dimensions = array<i64: 3>}> ({
    ^bb0(%arg8: tensor<f32>, %arg9: tensor<f32>):
      %17 = stablehlo.compare GE, %arg8, %arg9 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %17 : tensor<i1>
    }, {
    ^bb0(%arg8: tensor<f32>, %arg9: tensor<f32>):
      %17 = stablehlo.add %arg8, %arg9 : tensor<f32>
      stablehlo.return %17 : tensor<f32>
    }) : (tensor<4xf32>, tensor<2xf32>, tensor<f32>) -> tensor<4xf32>
    %10 = "stablehlo.map"(%arg1, %arg1) <{dimensions = array<i64: 0>}> ({
    ^bb0(%arg8: tensor<f32>, %arg9: tensor<f32>):
      %17 = stablehlo.add %arg8, %arg9 : tensor<f32>
      stablehlo.return %17 : tensor<f32>
    }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %11 = "stablehlo.sort"(%arg1) <{dimension = 0 : i64}> ({
    ^bb0(%arg8: tensor<f32>, %arg9: tensor<f32>):
      %17 = stablehlo.compare GE, %arg8, %arg9 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %17 : tensor<i1>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    %12 = "stablehlo.batch_norm_inference"(%arg0, %arg1, %arg1, %arg1, %arg1) <{epsilon = 1.000000e-03 : f32, feature_index = 0 : i64}> : (tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4x4xf32>
    %output, %batch_mean, %batch_var = "stablehlo.batch_norm_training"(%arg0, %arg1, %arg1) <{epsilon = 1.000000e-03 : f32, feature_index = 0 : i64}> : (tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>)
    %grad_operand, %grad_scale, %grad_offset = "stablehlo.batch_norm_grad"(%arg0, %arg1, %arg1, %arg1, %arg0) <{epsilon = 1.000000e-03 : f32, feature_index = 0 : i64}> : (tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>)
    %13 = stablehlo.cholesky %arg0, lower = true : tensor<4x4xf32>
    %14 = "stablehlo.triangular_solve"(%arg0, %arg0) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %15 = stablehlo.fft %arg1, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
    %c = stablehlo.constant dense<4> : tensor<1xi64>
    %16 = stablehlo.rng %arg2, %arg2, %c, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
    %output_state, %output_0 = stablehlo.rng_bit_generator %arg7, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
    return
  }
  func.func @control(%arg0: tensor<4xf32>, %arg1: tensor<i1>, %arg2: tensor<i32>) {
    %0 = "stablehlo.if"(%arg1) ({
      stablehlo.return %arg0 : tensor<4xf32>
    }, {
      stablehlo.return %arg0 : tensor<4xf32>
    }) : (tensor<i1>) -> tensor<4xf32>
    %1 = "stablehlo.case"(%arg2) ({
      stablehlo.return %arg0 : tensor<4xf32>
    }) : (tensor<i32>) -> tensor<4xf32>
    %2:2 = stablehlo.while(%iterArg = %arg0, %iterArg_0 = %arg1) : tensor<4xf32>, tensor<i1> attributes {note}
    cond {
      stablehlo.return %iterArg_0 : tensor<i1>
    } do {
      stablehlo.return %iterArg, %arg1 : tensor<4xf32>, tensor<i1>
    }
    %3:2 = stablehlo.optimization_barrier %arg0, %arg1 : tensor<4xf32>, tensor<i1>
    stablehlo.optimization_barrier()
    %4 = stablehlo.composite "my.twice" %arg0 {composite_attributes = {k = 2 : i64}, decomposition = @twice, version = 1 : i32} : (tensor<4xf32>) -> tensor<4xf32>
    %5 = stablehlo.custom_call @kernel(%arg0) {has_side_effect = true, output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (tensor<4xf32>) -> tensor<4xf32>
    %6 = stablehlo.tuple %arg0, %arg1 : tuple<tensor<4xf32>, tensor<i1>>
    %7 = stablehlo.get_tuple_element %6[1] : (tuple<tensor<4xf32>, tensor<i1>>) -> tensor<i1>
    return
  }
  func.func private @twice(tensor<4xf32>) -> tensor<4xf32>
  func.func @processes(%arg0: tensor<4xf32>, %arg1: !stablehlo.token) {
    %0 = stablehlo.after_all %arg1, %arg1 : !stablehlo.token
    %1 = stablehlo.create_token : !stablehlo.token
    %2 = stablehlo.replica_id : tensor<ui32>
    %3 = stablehlo.partition_id : tensor<ui32>
    %4:2 = "stablehlo.infeed"(%arg1) <{infeed_config = ""}> : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token)
    %5 = "stablehlo.outfeed"(%arg0, %arg1) <{outfeed_config = ""}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
    %6 = "stablehlo.send"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
    %7:2 = "stablehlo.recv"(%arg1) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>}> : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token)
    %8 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<8xf32>
    %9 = "stablehlo.all_to_all"(%arg0) <{concat_dimension = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, split_count = 2 : i64, split_dimension = 0 : i64}> : (tensor<4xf32>) -> tensor<4xf32>
    %10 = "stablehlo.collective_broadcast"(%arg0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32>
    %11 = "stablehlo.all_reduce"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> ({
    ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
      %17 = stablehlo.add %arg2, %arg3 : tensor<f32>
      stablehlo.return %17 : tensor<f32>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    %12 = "stablehlo.reduce_scatter"(%arg0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, scatter_dimension = 0 : i64}> ({
    ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
      %17 = stablehlo.add %arg2, %arg3 : tensor<f32>
      stablehlo.return %17 : tensor<f32>
    }) : (tensor<4xf32>) -> tensor<2xf32>
    %13 = "stablehlo.collective_permute"(%arg0) <{source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32>
    %14 = "stablehlo.cross-replica-sum"(%arg0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32>
    %15 = "stablehlo.async_start"(%arg0) ({
    ^bb0(%arg2: tensor<4xf32>):
      %17 = stablehlo.slice %arg2 [0:2] : (tensor<4xf32>) -> tensor<2xf32>
      stablehlo.return %17 : tensor<2xf32>
    }) : (tensor<4xf32>) -> !stablehlo.future<tensor<2xf32>>
    %16 = "stablehlo.async_done"(%15) : (!stablehlo.future<tensor<2xf32>>) -> tensor<2xf32>
    return
  }
}
