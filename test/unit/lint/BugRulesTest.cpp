#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

using llvm::StringRef;

std::string wrap(StringRef arguments, StringRef body) {
  return ("func.func @f(" + arguments + R"() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32)" +
          body + "\n  return\n}\n")
      .str();
}

/// The rule reports at each mark, and nowhere else. Gives the messages.
std::vector<std::string> check(StringRef rule, StringRef arguments,
                               StringRef body) {
  Linted linted(wrap(arguments, body), selecting({rule.str()}));
  std::vector<Range> ranges;
  std::vector<std::string> messages;
  for (const Finding &finding : linted.linter.checkAll()) {
    EXPECT_EQ(finding.rule->name, rule) << finding.message;
    ranges.push_back(finding.range);
    messages.push_back(finding.message);
  }
  EXPECT_EQ(ranges, linted.ranges) << testing::PrintToString(messages);
  return messages;
}

TEST(OutOfBounds, ConstantsAndSizes) {
  EXPECT_THAT(check("out-of-bounds", "%a: tensor<8xf32>, %d: memref<?xf32>", R"(
  %in = tensor.extract %a[%c4] : tensor<8xf32>
  %out = «tensor.extract» %a[%c8] : tensor<8xf32>
  %n = memref.dim %d, %c0 : memref<?xf32>
  «memref.store» %zero, %d[%n] : memref<?xf32>
  memref.store %zero, %d[%c8] : memref<?xf32>
  %fits = tensor.extract_slice %a[%c4] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %none = tensor.extract_slice %a[%c8] [%c0] [1] : tensor<8xf32> to tensor<?xf32>
  %over = «tensor.extract_slice» %a[%c4] [3] [2] : tensor<8xf32> to tensor<3xf32>
  %padded = vector.transfer_read %a[%c4], %zero : tensor<8xf32>, vector<8xf32>
  %claims = «vector.transfer_read» %a[%c4], %zero {in_bounds = [true]} : tensor<8xf32>, vector<8xf32>)"),
              testing::Contains("this tensor.extract is outside %a: it reaches "
                                "index 8 of dim 0, whose size is 8"));
}

TEST(OutOfBounds, SomeIteration) {
  EXPECT_THAT(
      check("out-of-bounds", "%a: memref<8xf32>, %d: memref<?xf32>", R"(
  affine.for %i = 0 to 8 {
    %next = «affine.load» %a[%i + 1] : memref<8xf32>
    %before = «affine.load» %a[%i - 1] : memref<8xf32>
    %mirror = affine.load %a[7 - %i] : memref<8xf32>
  }
  affine.for %i = 0 to 8 step 2 {
    %odd = affine.load %a[%i + 1] : memref<8xf32>
  }
  %n = memref.dim %d, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %j = arith.addi %i, %c1 : index
    %own = memref.load %d[%i] : memref<?xf32>
    %next = «memref.load» %d[%j] : memref<?xf32>
    %other = memref.load %a[%j] : memref<8xf32>
  })"),
      testing::Contains("this affine.load is outside %a, when %i is 7: it "
                        "reaches index 8 of dim 0, whose size is 8"));
}

TEST(OutOfBounds, InALoopOverIntegers) {
  check("out-of-bounds", "%a: memref<8xf32>, %b: memref<9xf32>", R"(
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  scf.for %i = %one to %nine step %one : i32 {
    %at = arith.index_cast %i : i32 to index
    «memref.store» %zero, %a[%at] : memref<8xf32>
    memref.store %zero, %b[%at] : memref<9xf32>
  })");
}

TEST(OutOfBounds, NotWhereThatIterationIsSpared) {
  check("out-of-bounds", "%a: memref<8xf32>, %flag: i1", R"(
  scf.for %i = %c0 to %c8 step %c1 {
    %j = arith.addi %i, %c1 : index
    %fits = arith.cmpi slt, %j, %c8 : index
    scf.if %fits {
      memref.store %zero, %a[%j] : memref<8xf32>
    }
    scf.if %flag {
      «memref.store» %zero, %a[%j] : memref<8xf32>
    }
    scf.for %k = %j to %c8 step %c1 {
      memref.store %zero, %a[%j] : memref<8xf32>
    }
    "other.when"() ({
      memref.store %zero, %a[%j] : memref<8xf32>
    }) : () -> ()
  }
  scf.for %i = %c8 to %c8 step %c1 {
    memref.store %zero, %a[%c8] : memref<8xf32>
  })");
}

constexpr StringRef vectors = "%a: tensor<8xf32>, %m: memref<8xf32>, %flag: i1";

TEST(UninitializedRead, NotWhatTheFirstIterationPassesOver) {
  check("uninitialized-read", vectors, R"(
  %sum = memref.alloca() : memref<f32>
  %relu = memref.alloca() : memref<f32>
  %sliced = memref.alloc() : memref<8xf32>
  %masked = memref.alloc() : memref<8xf32>
  %ahead = memref.alloc() : memref<8xf32>
  scf.for %i = %c0 to %c8 step %c1 {
    %x = memref.load %m[%i] : memref<8xf32>
    %first = arith.cmpi eq, %i, %c0 : index
    %old = memref.load %sum[] : memref<f32>
    %more = arith.addf %old, %x : f32
    %new = arith.select %first, %x, %more : f32
    memref.store %new, %sum[] : memref<f32>

    %blank = «memref.load» %relu[] : memref<f32>
    %positive = arith.cmpf ogt, %blank, %zero : f32
    %kept = arith.select %positive, %blank, %zero : f32
    memref.store %kept, %relu[] : memref<f32>

    %done = memref.subview %sliced[0] [%i] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
    linalg.reduce { arith.addf } ins(%done : memref<?xf32, strided<[1]>>) outs(%sum : memref<f32>) dimensions = [0]
    memref.store %x, %sliced[%i] : memref<8xf32>

    %before = vector.create_mask %i : vector<8xi1>
    %some = vector.transfer_read %masked[%c0], %zero, %before : memref<8xf32>, vector<8xf32>
    vector.print %some : vector<8xf32>
    memref.store %x, %masked[%i] : memref<8xf32>

    %next = arith.addi %i, %c1 : index
    %upTo = vector.create_mask %next : vector<8xi1>
    %early = «vector.transfer_read» %ahead[%c0], %zero, %upTo : memref<8xf32>, vector<8xf32>
    vector.print %early : vector<8xf32>
    memref.store %x, %ahead[%i] : memref<8xf32>
  })");
}

TEST(UninitializedRead, Tensors) {
  check("uninitialized-read", vectors, R"(
  %e = tensor.empty() : tensor<8xf32>
  %s = tensor.extract_slice %e[0] [1] [1] : tensor<8xf32> to tensor<f32>
  %sum = «linalg.dot» ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%s : tensor<f32>) -> tensor<f32>
  %unused = linalg.dot ins(%a, %a : tensor<8xf32>, tensor<8xf32>) outs(%s : tensor<f32>) -> tensor<f32>
  %written = linalg.exp ins(%a : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %chosen = arith.select %flag, %a, %e : tensor<8xf32>
  %twice = «arith.addf» %a, %e : tensor<8xf32>
  %looped = scf.for %i = %c0 to %c8 step %c1 iter_args(%t = %e) -> tensor<8xf32> {
    %first = «tensor.extract» %t[%i] : tensor<8xf32>
    scf.for %j = %c0 to %i step %c1 {
      %earlier = tensor.extract %t[%j] : tensor<8xf32>
      vector.print %earlier : f32
    }
    %next = tensor.insert %first into %t[%i] : tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  "other.use"(%sum, %written, %chosen, %twice) : (tensor<f32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) -> ())");
}

TEST(UninitializedRead, Buffers) {
  check("uninitialized-read", vectors, R"(
  %fresh = memref.alloc() : memref<f32>
  «linalg.dot» ins(%m, %m : memref<8xf32>, memref<8xf32>) outs(%fresh : memref<f32>)
  %filled = memref.alloc() : memref<f32>
  %view = memref.cast %filled : memref<f32> to memref<*xf32>
  "other.fill"(%view) : (memref<*xf32>) -> ()
  linalg.dot ins(%m, %m : memref<8xf32>, memref<8xf32>) outs(%filled : memref<f32>)
  %sum = memref.alloca() : memref<f32>
  %last = memref.alloca() : memref<f32>
  scf.for %i = %c0 to %c8 step %c1 {
    %old = «memref.load» %sum[] : memref<f32>
    %new = arith.addf %old, %zero : f32
    memref.store %new, %sum[] : memref<f32>
    %later = arith.cmpi sgt, %i, %c0 : index
    scf.if %later {
      %previous = memref.load %last[] : memref<f32>
      vector.print %previous : f32
    }
    memref.store %new, %last[] : memref<f32>
  })");
}

TEST(UninitializedRead, FillsWithTheStartOfTheAccumulation) {
  std::string text = wrap(vectors, R"(
  %e = tensor.empty() : tensor<f32>
  %max = linalg.reduce { arith.maximumf } ins(%a : tensor<8xf32>) outs(%e : tensor<f32>) dimensions = [0]
  %buffer = memref.alloc() : memref<f32>
  linalg.dot ins(%m, %m : memref<8xf32>, memref<8xf32>) outs(%buffer : memref<f32>)
  "other.use"(%max) : (tensor<f32>) -> ())");
  Settings settings = selecting({"uninitialized-read"});
  EXPECT_EQ(Linted(text, settings).fixAll(), text);
  std::string fixed = Linted(text, settings).fixAll(/*unsafeFixes=*/true);
  EXPECT_THAT(fixed, AllOf(HasSubstr("arith.constant 0xFF800000 : f32"),
                           HasSubstr(": f32) outs(%buffer : memref<f32>)")));
  EXPECT_THAT(Linted(fixed, settings).describe(), IsEmpty());
}

TEST(UninitializedRead, FillsWithANumberThatTheTypeHas) {
  std::string text = wrap("%a: tensor<8xf8E4M3FN>", R"(
  %e = tensor.empty() : tensor<f8E4M3FN>
  %max = linalg.reduce { arith.maximumf } ins(%a : tensor<8xf8E4M3FN>) outs(%e : tensor<f8E4M3FN>) dimensions = [0]
  "other.use"(%max) : (tensor<f8E4M3FN>) -> ())");
  EXPECT_THAT(Linted(text, selecting({"uninitialized-read"}))
                  .fixAll(/*unsafeFixes=*/true),
              HasSubstr("arith.constant -4.480000e+02 : f8E4M3FN"));
}

TEST(UninitializedRead, FillsNoBufferWhosePartsStartDifferently) {
  auto fix = [](const std::string &second) {
    std::string text = wrap(
        vectors,
        R"(
  %both = memref.alloc() : memref<2xf32>
  %left = memref.subview %both[0] [1] [1] : memref<2xf32> to memref<f32, strided<[]>>
  %right = memref.subview %both[1] [1] [1] : memref<2xf32> to memref<f32, strided<[], offset: 1>>
  linalg.reduce { arith.maximumf } ins(%m : memref<8xf32>) outs(%left : memref<f32, strided<[]>>) dimensions = [0]
  linalg.reduce { )" +
            second +
            R"( } ins(%m : memref<8xf32>) outs(%right : memref<f32, strided<[], offset: 1>>) dimensions = [0])");
    return Linted(text, selecting({"uninitialized-read"}))
        .fixAll(/*unsafeFixes=*/true);
  };
  EXPECT_THAT(fix("arith.maximumf"), HasSubstr("linalg.fill"));
  EXPECT_THAT(fix("arith.addf"), Not(HasSubstr("linalg.fill")));
  EXPECT_THAT(fix("arith.subf"), Not(HasSubstr("linalg.fill")));

  std::string text = wrap("%x: f32", R"(
  %both = memref.alloc() : memref<2xf32>
  %a = memref.load %both[%c0] : memref<2xf32>
  %b = memref.load %both[%c1] : memref<2xf32>
  %least = arith.minimumf %a, %x : f32
  %most = arith.maximumf %b, %x : f32
  memref.store %least, %both[%c0] : memref<2xf32>
  memref.store %most, %both[%c1] : memref<2xf32>)");
  Linted linted(text, selecting({"uninitialized-read"}));
  EXPECT_THAT(linted.describe(), Not(IsEmpty()));
  EXPECT_EQ(linted.fixAll(/*unsafeFixes=*/true), text);
}

TEST(UninitializedRead, FillsNothingWhoseElementsAccumulateDifferently) {
  auto expectFillOnlyForSums = [](const std::string &before, StringRef other,
                                  const std::string &after) {
    auto fix = [&](StringRef second) {
      std::string text =
          wrap("%x: f32, %v: vector<4xf32>", before + second.str() + after);
      Linted linted(text, selecting({"uninitialized-read"}));
      EXPECT_THAT(linted.describe(), Not(IsEmpty()));
      return linted.fixAll(/*unsafeFixes=*/true);
    };
    EXPECT_THAT(fix("arith.addf %b,"), HasSubstr("linalg.fill"));
    EXPECT_THAT(fix(other), Not(HasSubstr("linalg.fill")));
  };
  expectFillOnlyForSums(R"(
  %e = tensor.empty() : tensor<2xf32>
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%t = %e) -> tensor<2xf32> {
    %a = tensor.extract %t[%c0] : tensor<2xf32>
    %b = tensor.extract %t[%c1] : tensor<2xf32>
    %sum = arith.addf %a, %x : f32
    %other = )",
                        "arith.mulf %b,", R"( %x : f32
    %both = tensor.from_elements %sum, %other : tensor<2xf32>
    scf.yield %both : tensor<2xf32>
  })");
  expectFillOnlyForSums(R"(
  %e = memref.alloc() : memref<8xf32>
  %a = vector.load %e[%c0] : memref<8xf32>, vector<4xf32>
  %b = vector.load %e[%c4] : memref<8xf32>, vector<4xf32>
  %sum = arith.addf %a, %v : vector<4xf32>
  %other = )",
                        "arith.mulf %b,", R"( %v : vector<4xf32>
  vector.store %sum, %e[%c0] : memref<8xf32>, vector<4xf32>
  vector.store %other, %e[%c4] : memref<8xf32>, vector<4xf32>)");
}

TEST(UninitializedRead, FillsNoBufferThatHoldsAMaximumByComparison) {
  auto fix = [](const std::string &store) {
    std::string text = wrap("%x: f32, %out: memref<2xf32>", R"(
  %e = memref.alloc() : memref<2xf32>
  %a = memref.load %e[%c0] : memref<2xf32>
  %sum = arith.addf %a, %x : f32
  memref.store %sum, %e[%c0] : memref<2xf32>
  %b = memref.load %e[%c1] : memref<2xf32>
  %more = arith.cmpf ogt, %x, %b : f32
  %most = arith.select %more, %x, %b : f32
  )" + store);
    Linted linted(text, selecting({"uninitialized-read"}));
    EXPECT_THAT(linted.describe(), Not(IsEmpty()));
    return linted.fixAll(/*unsafeFixes=*/true);
  };
  EXPECT_THAT(fix("memref.store %most, %e[%c1] : memref<2xf32>"),
              Not(HasSubstr("linalg.fill")));
  EXPECT_THAT(
      fix("scf.if %more {\nmemref.store %x, %e[%c1] : memref<2xf32>\n}"),
      Not(HasSubstr("linalg.fill")));
  EXPECT_THAT(fix("memref.store %most, %out[%c1] : memref<2xf32>"),
              HasSubstr("linalg.fill"));
}

std::string makeGeneric(StringRef columns, StringRef yielded) {
  return (R"(
  %a = memref.alloc() : memref<8x)" +
          columns + R"(xf32>
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%a : memref<8x)" +
          columns + R"(xf32>) outs(%o : memref<8xf32>) {
  ^bb0(%x: f32, %y: f32):
    %s = arith.addf %x, %y : f32
    linalg.yield )" +
          yielded + " : f32\n  }")
      .str();
}

TEST(ParallelReduction, OnlyWhereItAccumulates) {
  auto describe = [](StringRef columns, StringRef yielded, StringRef run = "") {
    Linted linted(run.str() +
                      wrap("%o: memref<8xf32>", makeGeneric(columns, yielded)),
                  selecting({"parallel-reduction"}));
    std::vector<std::string> lines;
    for (const Finding &finding : linted.linter.checkAll())
      lines.push_back(toString(finding.severity).str() + ": " +
                      finding.message);
    return lines;
  };
  EXPECT_THAT(describe("4", "%s"),
              ElementsAre("warning: loop d1 is marked parallel, but this op "
                          "accumulates into %o along it"));
  EXPECT_THAT(describe("4", "%s", "// RUN: mlir-opt %s\n"),
              ElementsAre(testing::StartsWith("hint")));
  EXPECT_THAT(describe("1", "%s"), IsEmpty());
  EXPECT_THAT(describe("4", "%x"), IsEmpty());
}

} // namespace
} // namespace tlsp
