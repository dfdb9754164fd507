// Right result: each region header defines its own %count. A rename in the second region changes that header and its uses only.
tt.func @split(%n: i32, %p: !tt.ptr<i32>) {
  ttg.warp_specialize(%n, %p)
  default {
    ttg.warp_yield
  }
  partition0(%count: i32, %out: !tt.ptr<i32>) num_warps(1) {
    tt.store %out, %count : !tt.ptr<i32>
    ttg.warp_return
  }
  partition1(%count: i32, %out: !tt.ptr<i32>) num_warps(2) {
    %twice = arith.addi %count, %count : i32
    tt.store %out, %twice : !tt.ptr<i32>
    ttg.warp_return
  } : (i32, !tt.ptr<i32>) -> ()
  tt.return
}
