#include "strategy/registry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

std::vector<StrategyInfo>& registry() {
  static std::vector<StrategyInfo> all = {
      expected_cost_strategy(), bald_strategy(),    uncertainty_strategy(), entropy_strategy(),
      qbc_strategy(),           ivm_strategy(),     svm_margin_strategy(),  self_conf_strategy(),
      random_strategy(),        command_strategy(),
  };
  return all;
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& one : all) names.push_back(one.name);
  return names;
}

const StrategyInfo& find(const std::string& name) {
  const auto found = std::ranges::find(registry(), name, &StrategyInfo::name);
  if (found != registry().end()) return *found;
  throw InputError(fmt::format("there is no strategy {}; the strategies are {}", quote(name),
                               quote_all(names_of(registry()))));
}

std::vector<std::string> split_at_colons(std::string_view text) {
  std::vector<std::string> pieces(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ':') {
      pieces.emplace_back();
    } else {
      if (text.substr(i).starts_with("\\:")) ++i;
      pieces.back() += text[i];
    }
  }
  return pieces;
}

}  // namespace

const std::vector<StrategyInfo>& strategies() { return registry(); }

void register_strategy(StrategyInfo info) {
  if (info.name.empty() || info.name.find_first_of(",:= ") != std::string::npos || !info.make) {
    throw InputError(fmt::format(
        "strategy {} needs a `make` function and a name without spaces, commas, colons or '='",
        quote(info.name)));
  }
  if (std::ranges::count(registry(), info.name, &StrategyInfo::name) > 0) {
    throw InputError(
        fmt::format("there is a strategy {} already; choose another name", quote(info.name)));
  }
  registry().push_back(std::move(info));
}

StrategySpec StrategySpec::parse(std::string_view text, const StrategySettings& common) {
  const std::vector<std::string> pieces = split_at_colons(trim(text));
  const StrategyInfo& info = find(pieces[0]);
  StrategySpec spec{info.name, {}};
  for (const StrategyParameter& parameter : info.parameters) {
    const auto given = common.find(parameter.name);
    spec.settings[parameter.name] = given != common.end() ? given->second : parameter.default_value;
  }
  for (const std::string& piece : std::span(pieces).subspan(1)) {
    const std::size_t equals = piece.find('=');
    const auto setting = spec.settings.find(piece.substr(0, equals));
    if (equals == std::string::npos || setting == spec.settings.end()) {
      throw InputError(
          fmt::format("{} is no setting of strategy {}; {}", quote(piece), quote(info.name),
                      info.parameters.empty()
                          ? "it has no parameters"
                          : "write name=value, for " + quote_all(names_of(info.parameters))));
    }
    setting->second = piece.substr(equals + 1);
  }
  return spec;
}

std::string StrategySpec::text() const {
  std::string text = name;
  for (const StrategyParameter& parameter : find(name).parameters) {
    const std::string& value = settings.at(parameter.name);
    if (value == parameter.default_value) continue;
    text += ':' + parameter.name + '=';
    for (const char c : value) text += c == ':' ? "\\:" : std::string(1, c);
  }
  return text;
}

std::unique_ptr<Strategy> StrategySpec::make() const { return find(name).make(settings); }

}  // namespace prospect
