#include "server/ide/preview/Dataflow.h"
#include "test/unit/ide/Opened.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;

TEST(Dataflow, GroupsManyUsesByName) {
  std::string text = "func.func @f(¦%x: f32) {\n";
  for (auto [name, uses] :
       {std::pair("exp", 300), {"log", 3}, {"sin", 1}, {"cos", 1}, {"tan", 1}})
    for (int use = 0; use < uses; ++use)
      text += llvm::formatv("  %{0}{1} = math.{0} %x : f32\n", name, use);
  Opened file(text + "  return\n}");
  Dataflow graph = getDataflow(file.document, file, file.cursors[0], 3).value();
  std::vector<std::string> nodes;
  for (const Dataflow::Node &node : graph.nodes)
    nodes.push_back(llvm::formatv("{0} {1}, {2} listed", node.count, node.label,
                                  node.members.size()));
  EXPECT_THAT(nodes, ElementsAre("1 %x, 0 listed", "300 math.exp, 200 listed",
                                 "3 math.log, 3 listed", "1 math.sin, 0 listed",
                                 "2 other ops, 2 listed"));
  EXPECT_EQ(graph.edges.size(), 4u);
  EXPECT_FALSE(graph.truncated);
}
