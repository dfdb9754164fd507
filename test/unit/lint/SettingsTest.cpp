#include "test/unit/lint/Lint.h"
#include "llvm/Support/FileSystem.h"
#include <fstream>
#include <nlohmann/json.hpp>

namespace tlsp {
namespace {

Settings parse(llvm::StringRef json) {
  return llvm::cantFail(
      parseSettings(json, "/repo/.tensor-lsp.json", getRuleNames()));
}

std::string getError(llvm::StringRef json) {
  return llvm::toString(
      parseSettings(json, "s.json", getRuleNames()).takeError());
}

TEST(Settings, ErrorsNameTheKeyAtFault) {
  EXPECT_EQ(getError(R"({"selct": []})"),
            "s.json: unknown key 'selct'; did you mean 'select'?");
  EXPECT_EQ(getError(R"({"limits": {"nestng": 1}})"),
            "s.json: limits: unknown key 'nestng'; did you mean 'nesting'?");
  EXPECT_EQ(getError(R"({"ignore": ["dead"]})"),
            "s.json: ignore: unknown rule 'dead'; did you mean 'dead-code'?");
  EXPECT_EQ(getError(R"({"exclude": "build"})"),
            "s.json: exclude: expected an array of strings");
  EXPECT_THAT(getError(R"({"exclude": ["[a"]})"), HasSubstr("exclude: [a: "));
  EXPECT_THAT(getError(R"({"severity": {"dead-code": 1}})"),
              HasSubstr("severity: dead-code: expected"));
  for (std::string limit : {"0", "-1", "1.5", "\"9\"", "99999999999"})
    EXPECT_THAT(getError(R"({"limits": {"nesting": )" + limit + "}}"),
                HasSubstr("nesting: expected a whole number"));
  EXPECT_THAT(getError("{\n\"select\" []}"), HasSubstr("line 2"));
  EXPECT_EQ(getError("[]"), "s.json: expected an object");
}

TEST(Settings, ReadsAFileAsPeopleSaveIt) {
  EXPECT_EQ(parse("\xEF\xBB\xBF{\r\n// why\r\n\"limits\": {\"nesting\": 9}}")
                .limits.nesting,
            9u);
}

TEST(Settings, ShowsHintsOnTheCommandLineOnlyWhenSelected) {
  Settings settings = {.hintsByDefault = false};
  EXPECT_TRUE(rules::foldableCast.isOn(settings));
  EXPECT_FALSE(rules::deadCode.isOn(settings));
  settings.severities[rules::deadCode.name.str()] = Severity::Warning;
  EXPECT_TRUE(rules::deadCode.isOn(settings));

  settings = parse(R"({"select": ["dead-code"], "ignore": ["invalid-ir"]})");
  settings.hintsByDefault = false;
  EXPECT_TRUE(rules::deadCode.isOn(settings));
  EXPECT_TRUE(rules::syntaxError.isOn(settings));
  EXPECT_FALSE(rules::foldableCast.isOn(settings));
  EXPECT_FALSE(rules::invalidIr.isOn(settings));
}

TEST(Settings, PathsCountFromTheFile) {
  Settings settings = parse(R"({"dialectPlugins": ["./lib/a.so"],
                         "passPlugins": ["/b.so"], "irdlFiles": ["c.irdl"]})");
  EXPECT_THAT(settings.dialectPlugins, ElementsAre("/repo/lib/a.so"));
  EXPECT_THAT(settings.passPlugins, ElementsAre("/b.so"));
  EXPECT_THAT(settings.irdlFiles, ElementsAre("/repo/c.irdl"));
}

TEST(Settings, ExcludesByGlob) {
  Settings settings = parse(
      R"({"exclude": ["build/", "*.gen.mlir", "test/**/old", "/top.mlir"]})");
  for (const char *path :
       {"/repo/build/a.mlir", "/repo/x/build/y/a.mlir", "/repo/x/a.gen.mlir",
        "/repo/test/old/a.mlir", "/repo/test/x/old", "/repo/x/../top.mlir"})
    EXPECT_TRUE(settings.excludes(path)) << path;
  for (const char *path : {"/repo/builder/a.mlir", "/repo/x/top.mlir",
                           "/repo/x/test/old", "/repo2/build/a.mlir", "/repo"})
    EXPECT_FALSE(settings.excludes(path)) << path;
}

TEST(Settings, FindsTheNearestFile) {
  llvm::SmallString<64> created;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("settings", created));
  std::string root(created);
  ASSERT_FALSE(llvm::sys::fs::create_directories(root + "/a/b"));
  std::ofstream(root + "/.tensor-lsp.json") << "{}";
  std::ofstream(root + "/a/.tensor-lsp.json") << "{}";
  EXPECT_EQ(findSettingsFile(root + "/a/b/new.mlir"),
            root + "/a/.tensor-lsp.json");
  EXPECT_EQ(findSettingsFile(root), root + "/.tensor-lsp.json");
  EXPECT_FALSE(llvm::sys::fs::remove_directories(root));
}

TEST(Settings, SchemaIsInStep) {
  auto schema = nlohmann::json::parse(
      readTestFile("../server/settings/tensor-lsp.schema.json"));
  std::vector<std::string> keys, ruleNames;
  nlohmann::json defaults;
  for (const auto &item : schema["properties"].items())
    keys.push_back(item.key());
  for (const auto &item :
       schema["properties"]["limits"]["properties"].items()) {
    keys.push_back("limits." + item.key());
    defaults["limits"][item.key()] = item.value()["default"];
  }
  for (const Rule *rule : getRules())
    ruleNames.push_back(rule->name.str());
  EXPECT_THAT(keys, testing::UnorderedElementsAreArray(listSettingsKeys()));
  EXPECT_EQ(schema["definitions"]["rule"]["enum"], nlohmann::json(ruleNames));
  EXPECT_TRUE(parse(defaults.dump()).limits == Limits());
}

} // namespace
} // namespace tlsp
