#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/report.hpp"

namespace prospect {
namespace {

/// AsText turns any value of a Document into the text of a table's cell.
struct AsText {
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(Index number) const { return std::to_string(number); }
  std::string operator()(double number) const { return fmt::format("{:.4g}", number); }
  std::string operator()(const Texts& texts) const {
    return fmt::format("{}", fmt::join(texts, ", "));
  }
  template <class T>
  std::string operator()(const Array<T>& array) const {
    Texts texts;
    for (const T value : array.values) texts.push_back((*this)(value));
    return (*this)(texts);
  }
};

}  // namespace

Markup settings_section(const Document& document) {
  std::vector<Texts> rows = {{"Setting", "Value"}};
  // The stored options describe two classes and their costs, which would mislead for pairs or more
  // classes.
  const bool pairs = document.has(layout::input("judgements"));
  const bool many = document.has(layout::kClasses) && document.get(layout::kClasses).size() > 2;
  const auto misleads = [&](const std::string& name) {
    return (pairs || many) && (name == layout::option("classes").text ||
                               name.starts_with(layout::option("cost-f").text));
  };
  const auto list = [&](const Path& prefix, const std::string& shown_as) {
    for (const auto& [name, value] : document.values()) {
      if (!name.starts_with(prefix.text) || misleads(name)) continue;
      const std::string text = std::visit(AsText(), value);
      if (!text.empty()) rows.push_back({shown_as + name.substr(prefix.text.size()), text});
    }
  };
  list(layout::kSource, "table");
  list(layout::kOptions, "--");
  if (many) list(layout::kClasses, "classes");
  if (many) list(layout::kCosts, "costs, a true class at a time");
  list(layout::hindsight::kGroup, "tuned ");
  list(layout::kInputs, "fingerprint of the ");
  list(layout::kRanks, "ranks");
  list(layout::kProspectVersion, "prospect version");
  return element("h2", "Settings") += table(rows, "settings");
}

}  // namespace prospect
