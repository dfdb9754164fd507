#include "server/lint/Serialize.h"
#include "server/lint/Rule.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace tlsp {

namespace {

template <typename T, typename Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;
template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

// The one list of fields, for both writing and reading.
auto fields(MaybeConst<Range> auto &x) { return std::tie(x.begin, x.end); }
auto fields(MaybeConst<Note> auto &x) { return std::tie(x.range, x.message); }
auto fields(MaybeConst<Fix::Target> auto &x) {
  return std::tie(x.op, x.code, x.name);
}
auto fields(MaybeConst<Fix> auto &x) {
  return std::tie(x.kind, x.title, x.safe, x.automatic, x.targets, x.range,
                  x.text);
}
auto fields(MaybeConst<Finding> auto &x) {
  return std::tie(x.rule, x.severity, x.range, x.message, x.notes, x.fixes);
}
auto fields(MaybeConst<CastUse> auto &x) {
  return std::tie(x.user, x.folds, x.refusals);
}
auto fields(MaybeConst<ValueFact> auto &x) {
  return std::tie(x.definition, x.number, x.foldedType, x.constant,
                  x.replacement, x.after, x.erased, x.foldedTypeIsOurs,
                  x.constantIsOurs, x.remarks, x.uses, x.foldsIntoProducer);
}
auto fields(MaybeConst<UnitReport> auto &x) {
  return std::tie(x.findings, x.facts, x.protectedOps, x.castsFolded,
                  x.opsBefore, x.opsAfter, x.symbolsRead, x.pointsOutside,
                  x.complete);
}

auto fields(MaybeConst<TextEdit> auto &x) { return std::tie(x.range, x.text); }
auto fields(MaybeConst<Rewritten> auto &x) {
  return std::tie(x.edits, x.leftOut, x.fixed);
}

struct Writer {
  std::string bytes;

  void write(Number auto number) {
    uint8_t buffer[10];
    bytes.append(buffer, buffer + encodeULEB128(uint64_t(number), buffer));
  }
  void write(const Rule *rule) {
    write(find(getRules(), rule) - getRules().begin());
  }
  void write(const std::string &text) {
    write(text.size());
    bytes += text;
  }
  template <typename T>
  void write(const std::vector<T> &items) {
    write(items.size());
    for (const T &item : items)
      write(item);
  }
  template <typename T>
    requires std::is_class_v<T>
  void write(const T &record) {
    std::apply([&](const auto &...field) { (write(field), ...); },
               fields(record));
  }
};

struct Reader {
  StringRef bytes;
  bool failed = false;

  uint64_t readUpTo(uint64_t maximum) {
    unsigned length = 0;
    const char *error = nullptr;
    uint64_t number =
        decodeULEB128(bytes.bytes_begin(), &length, bytes.bytes_end(), &error);
    bytes = bytes.substr(length);
    failed |= error || number > maximum;
    return failed ? 0 : number;
  }
  template <Number T>
  void read(T &number) {
    number = T(readUpTo(UINT64_MAX));
  }
  void read(const Rule *&rule) {
    rule = getRules()[readUpTo(getRules().size() - 1)];
  }
  void read(std::string &text) {
    size_t size = readUpTo(UINT32_MAX);
    failed |= size > bytes.size();
    text = bytes.take_front(size);
    bytes = bytes.substr(size);
  }
  template <typename T>
  void read(std::vector<T> &items) {
    items.resize(readUpTo(bytes.size()));
    for (T &item : items)
      read(item);
  }
  template <typename T>
    requires std::is_class_v<T>
  void read(T &record) {
    std::apply([&](auto &...field) { (read(field), ...); }, fields(record));
  }
};

std::string writeWhole(const auto &record) {
  Writer writer;
  writer.write(record);
  return std::move(writer.bytes);
}

template <typename T>
std::optional<T> readWhole(StringRef bytes) {
  Reader reader{bytes};
  T record;
  reader.read(record);
  if (reader.failed || !reader.bytes.empty())
    return std::nullopt;
  return record;
}

} // namespace

std::string serialize(const UnitReport &report) { return writeWhole(report); }
std::string serialize(const Finding &finding) { return writeWhole(finding); }

std::string serialize(const Rewritten &rewritten) {
  return writeWhole(rewritten);
}

std::optional<UnitReport> deserializeReport(StringRef bytes) {
  return readWhole<UnitReport>(bytes);
}

std::optional<Finding> deserializeFinding(StringRef bytes) {
  return readWhole<Finding>(bytes);
}

std::optional<Rewritten> deserializeRewritten(StringRef bytes) {
  return readWhole<Rewritten>(bytes);
}

} // namespace tlsp
