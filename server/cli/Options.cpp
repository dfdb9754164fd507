// The only file that includes CLI11, which is slow to compile.

#include "server/cli/Options.h"
#include "server/cli/SourceFile.h"
#include "server/cli/Terminal.h"
#include "server/settings/Settings.h"
#include "llvm-c/Core.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <CLI/CLI.hpp>

using namespace llvm;

namespace tlsp::cli {
namespace {

/// mlir-lsp-server and mlir-opt take these with one dash or two.
constexpr StringLiteral llvmStyleFlags[] = {
    "-log",       "-pretty",  "-input-style",         "-lit-test",
    "-help",      "-version", "-load-dialect-plugin", "-load-pass-plugin",
    "-irdl-file",
};

/// In reverse, as CLI11 wants them.
std::vector<std::string> getArguments(int argc, char **argv) {
  std::vector<std::string> arguments;
  bool pastFlags = false;
  for (StringRef argument : ArrayRef(argv, argc).drop_front()) {
    // To CLI11, `--` would end the command's arguments, not its flags.
    if (pastFlags && argument.starts_with("-") && argument != "-")
      arguments.push_back("./" + argument.str());
    else if (argument == "--")
      pastFlags = true;
    else if (is_contained(llvmStyleFlags, argument.split('=').first))
      arguments.push_back("-" + argument.str());
    else
      arguments.push_back(argument.str());
  }
  std::reverse(arguments.begin(), arguments.end());
  return arguments;
}

/// The libraries that are loaded, which may be newer than their headers were.
std::string getVersionText() {
  unsigned major, minor, patch;
  LLVMGetVersion(&major, &minor, &patch);
  return formatv("tensor-lsp {0} (MLIR {1}.{2}.{3})", TENSOR_LSP_VERSION, major,
                 minor, patch);
}

template <typename T>
void addChoice(CLI::App &app, const std::string &name, T &target,
               std::vector<std::pair<std::string, T>> choices,
               const std::string &help) {
  auto names = to_vector(make_first_range(choices));
  std::string list = join(names, "|");
  auto choose = [=, &target](const std::string &value) {
    size_t index = find(names, value) - names.begin();
    if (index == names.size())
      throw CLI::ValidationError(name, "'" + value + "' is not one of " + list);
    target = choices[index].second;
  };
  app.add_option_function<std::string>(name, choose, help)
      ->type_name(list)
      ->take_last();
}

using Words = std::vector<std::string>;

void addRules(CLI::App &app, const std::string &name, RuleNames &target,
              const std::string &help) {
  auto choose = [name, &target](const Words &names) {
    if (Error error = parseRuleNames(names, getRuleNames()).moveInto(target))
      throw CLI::ValidationError(name, toString(std::move(error)));
  };
  app.add_option_function<Words>(name, choose, help)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("RULE");
}

void addSettingsFlags(CLI::App &app, ServerOptions &options) {
  auto addPaths = [&](const char *name, Words &target, const char *help) {
    // The dynamic loader would seek a bare name in the system's directories.
    auto add = [&target](const Words &paths) {
      append_range(target, map_range(paths, makeAbsolute));
    };
    app.add_option_function<Words>(name, add, help)
        ->allow_extra_args(false)
        ->type_name("FILE")
        ->group("Settings");
  };
  app.add_option("--config", options.config,
                 "Use this instead of the nearest .tensor-lsp.json")
      ->type_name("FILE")
      ->group("Settings");
  addPaths("--load-dialect-plugin", options.plugins.dialectLibraries,
           "Load a dialect plugin, as mlir-opt does");
  addPaths("--load-pass-plugin", options.plugins.passLibraries,
           "Load a pass plugin, as mlir-opt does");
  addPaths("--irdl-file", options.plugins.irdlFiles,
           "Load the dialects of an IRDL file");
  app.add_option_function<std::string>(
         "--compiler",
         [&options](const std::string &path) {
           options.compiler =
               StringRef(path).contains('/') ? makeAbsolute(path) : path;
         },
         "Let your own *-opt program judge and canonicalize")
      ->type_name("PATH")
      ->group("Settings");
  app.add_flag("--trust-plugins", options.trustPlugins,
               "Run the plugins and the compiler that settings files name")
      ->group("Settings");
}

void addServerFlags(CLI::App &app, ServerOptions &options) {
  using Log = ServerOptions::Log;
  app.option_defaults()->group("Server");
  addChoice(
      app, "--log", options.log,
      {{"error", Log::Error}, {"info", Log::Info}, {"verbose", Log::Verbose}},
      "How much to log on stderr");
  app.add_flag("--pretty", options.pretty, "Indent the JSON that is sent");
  addChoice(app, "--input-style", options.delimited,
            {{"standard", false}, {"delimited", true}},
            "Messages have headers, or end at '// -----' lines");
  app.add_flag("--lit-test", options.litTest,
               "Short for --input-style=delimited --pretty --log=verbose");
  // Language clients add these unasked.
  app.add_flag("--stdio")->group("");
  app.add_option("--clientProcessId")->group("");
  addSettingsFlags(app, options);
}

void addInputFlags(CLI::App &app, Options &options) {
  app.add_option("--stdin-filename", options.stdinFilename,
                 "The name of stdin, for reports and settings")
      ->type_name("FILE");
  addChoice(app, "--color", options.color,
            {{"auto", Color::Auto},
             {"always", Color::Always},
             {"never", Color::Never}},
            "When to use colour");
  addSettingsFlags(app, options.server);
}

void addManyFilesFlags(CLI::App &app, Options &options) {
  app.add_option("PATH", options.paths, "Files, directories, or - for stdin")
      ->type_name("");
  app.add_option("-j,--jobs", options.jobs,
                 "Files at a time (default: one for each core)")
      ->type_name("N");
  app.add_flag("--force-exclude", options.forceExclude,
               "Apply the settings' 'exclude' to named files too");
  addInputFlags(app, options);
}

void addCheckFlags(CLI::App &app, Options &options) {
  app.add_flag("--fix", options.write, "Apply the safe fixes");
  app.add_flag("--unsafe-fixes", options.unsafeFixes,
               "Include fixes that lose something, and fix lit tests");
  app.add_flag("--diff", options.diff,
               "Print the fixes as a diff, and write nothing");
  addRules(app, "--select", options.select, "Report only these rules, or ALL");
  addRules(app, "--ignore", options.ignore, "Do not report these rules");
  app.add_flag("--statistics", options.statistics,
               "Print only a count for each rule");
  addChoice(app, "--output-format", options.format,
            {{"full", Format::Full},
             {"concise", Format::Concise},
             {"json", Format::Json},
             {"sarif", Format::Sarif},
             {"github", Format::Github}},
            "The form of the report (default: full)");
  addManyFilesFlags(app, options);
}

void addCanonicalizeFlags(CLI::App &app, Options &options) {
  CLI::Option *inPlace =
      app.add_flag("-i,--in-place", options.write, "Rewrite the files");
  app.add_flag("--diff", options.diff, "Print a diff, and write nothing")
      ->excludes(inPlace);
  app.add_flag("--check", options.listChanged,
               "Name the files that would change, and write nothing")
      ->excludes(inPlace);
  addManyFilesFlags(app, options);
}

void addExplainFlags(CLI::App &app, Options &options) {
  app.add_option("FILE[:LINE[:COL]]", options.subject,
                 "An op; without a line, every function of the file")
      ->type_name("")
      ->required();
  app.add_flag("--function", options.wholeFunction,
               "Explain the whole function around the op");
  addInputFlags(app, options);
}

void addOneFile(CLI::App &app, Options &options) {
  app.add_option("FILE", options.paths, "A file, or - for stdin")
      ->type_name("")
      ->expected(1)
      ->allow_extra_args(false)
      ->required();
}

void addRunFlags(CLI::App &app, Options &options) {
  addOneFile(app, options);
  app.add_option("--function", options.function, "The function (default: main)")
      ->type_name("NAME");
  app.add_option("--input", options.inputs,
                 "An argument, as an attribute; repeat it for each")
      ->allow_extra_args(false)
      ->type_name("ATTR");
  addInputFlags(app, options);
}

void addShapesFlags(CLI::App &app, Options &options) {
  addOneFile(app, options);
  app.add_option("--function", options.onlyFunction, "List only this function")
      ->type_name("NAME");
  addChoice(app, "--output-format", options.format,
            {{"full", Format::Full}, {"json", Format::Json}},
            "The form of the list (default: full)");
  addInputFlags(app, options);
}

void addSpecializeFlags(CLI::App &app, Options &options) {
  addOneFile(app, options);
  app.add_option("--set", options.inputs,
                 "b=8, '%x=tensor<8x4xf32>', 'dim(%x, 0)=8' or %n=8; repeat it")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE")
      ->required();
  app.add_option("--function", options.onlyFunction,
                 "The function (default: main, or the only public one)")
      ->type_name("NAME");
  CLI::Option *inPlace =
      app.add_flag("-i,--in-place", options.write, "Rewrite the file");
  app.add_flag("--diff", options.diff, "Print a diff, and write nothing")
      ->excludes(inPlace);
  addInputFlags(app, options);
}

void addPassesFlags(CLI::App &app, Options &options) {
  app.add_option("DUMP", options.paths,
                 "A file, a folder of --mlir-print-ir-tree-dir, or - for stdin")
      ->type_name("")
      ->expected(1)
      ->allow_extra_args(false)
      ->required();
  app.add_option("--diff", options.section, "Show what section N changes")
      ->type_name("N");
  addChoice(app, "--output-format", options.format,
            {{"full", Format::Full}, {"json", Format::Json}},
            "The form of the list (default: full)");
  addInputFlags(app, options);
}

void addCommands(CLI::App &app, Options &options) {
  auto add = [&](const char *name, Command command, const char *help) {
    return app.add_subcommand(name, help)
        ->group("Commands")
        ->callback([&options, command] { options.command = command; });
  };
  addCheckFlags(*add("check", Command::Check, "Lint files, and fix them"),
                options);
  addCanonicalizeFlags(*add("canonicalize", Command::Canonicalize,
                            "Canonicalize, keeping names, comments and layout"),
                       options);
  addExplainFlags(*add("explain", Command::Explain,
                       "Show the rewrites that reach an op, or why none does"),
                  options);
  addRunFlags(*add("run", Command::Run, "Evaluate a function"), options);
  addShapesFlags(
      *add("shapes", Command::Shapes, "Show a formula for each dynamic size"),
      options);
  addSpecializeFlags(*add("specialize", Command::Specialize,
                          "Bind input sizes, and carry them through"),
                     options);
  addPassesFlags(
      *add("passes", Command::Passes, "Show what each pass of a dump changed"),
      options);
  add("rule", Command::Rule, "List the rules, or document one")
      ->add_option("NAME", options.subject, "The rule to document")
      ->type_name("");
  addServerFlags(*add("server", Command::Server,
                      "Speak LSP on stdin and stdout (the default)"),
                 options.server);
  addServerFlags(app, options.server);
  app.require_subcommand(0, 1);
}

void rejectContradictions(const Options &options) {
  if (is_contained(options.paths, "-") && !options.readsStdin())
    throw CLI::ValidationError("stdin (-) cannot be mixed with other paths");
  if (!options.stdinFilename.empty() && !options.readsStdin() &&
      !options.paths.empty())
    throw CLI::ValidationError("--stdin-filename names stdin; give - as path");
  if (options.statistics &&
      (options.format == Format::Sarif || options.format == Format::Github))
    throw CLI::ValidationError(
        "--statistics needs the output format full, concise or json");
}

void fillInDefaults(Options &options) {
  bool isFilter = options.command == Command::Canonicalize && !options.write &&
                  !options.diff && !options.listChanged;
  if (options.paths.empty())
    options.paths = {isFilter || !options.stdinFilename.empty() ? "-" : "."};
  options.server.version = TENSOR_LSP_VERSION;
}

} // namespace

std::optional<ExitCode> parseCommandLine(int argc, char **argv,
                                         Options &options) {
  CLI::App app("A language server and linter for MLIR.", "tensor-lsp");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("-V,--version", getVersionText, "Print the versions");
  addCommands(app, options);
  try {
    app.parse(getArguments(argc, argv));
    rejectContradictions(options);
  } catch (const CLI::Success &request) {
    std::ostringstream text;
    app.exit(request, text);
    outs() << text.str();
    return Clean;
  } catch (const CLI::ParseError &error) {
    auto chosen = app.get_subcommands();
    printError(error.what());
    printNote("'tensor-lsp " +
              (chosen.empty() ? "" : chosen[0]->get_name() + " ") +
              "--help' shows the usage");
    return Failure;
  }
  fillInDefaults(options);
  setColor(options.color);
  return std::nullopt;
}

} // namespace tlsp::cli
