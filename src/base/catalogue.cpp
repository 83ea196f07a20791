#include "base/catalogue.hpp"

#include <fmt/format.h>

#include <span>

#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& one : all) names.push_back(one.name);
  return names;
}

/// Splits the text at each colon, except that "\:" stands for a colon within a piece.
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

bool Catalogue::has(std::string_view text) const {
  return std::ranges::count(items, split_at_colons(trim(text))[0], &Item::name) > 0;
}

std::size_t Catalogue::find(const std::string& name) const {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found != items.end()) return found - items.begin();
  throw InputError(fmt::format("there is no {} {}; the {} are {}", noun, quote(name), plural,
                               quote_all(names_of(items))));
}

void Catalogue::check_new(const std::string& name, bool can_make) const {
  if (name.empty() || name.find_first_of(",:= ") != std::string::npos || !can_make) {
    throw InputError(fmt::format(
        "{} {} needs a `make` function and a name without spaces, commas, colons or '='", noun,
        quote(name)));
  }
  if (std::ranges::count(items, name, &Item::name) > 0) {
    throw InputError(
        fmt::format("there is a {} {} already; choose another name", noun, quote(name)));
  }
}

std::pair<std::string, Settings> Catalogue::parse(std::string_view text,
                                                  const Settings& common) const {
  const std::vector<std::string> pieces = split_at_colons(trim(text));
  const Item& item = items[find(pieces[0])];
  Settings settings;
  for (const Parameter& parameter : item.parameters) {
    const auto given = common.find(parameter.name);
    settings[parameter.name] = given != common.end() ? given->second : parameter.default_value;
  }
  for (const std::string& piece : std::span(pieces).subspan(1)) {
    const std::size_t equals = piece.find('=');
    const auto setting = settings.find(piece.substr(0, equals));
    if (equals == std::string::npos || setting == settings.end()) {
      throw InputError(
          fmt::format("{} is no setting of {} {}; {}", quote(piece), noun, quote(item.name),
                      item.parameters.empty()
                          ? "it has no parameters"
                          : "write name=value, for " + quote_all(names_of(item.parameters))));
    }
    setting->second = piece.substr(equals + 1);
  }
  return {item.name, settings};
}

std::string Catalogue::text(const std::string& name, const Settings& settings) const {
  std::string all = name;
  for (const Parameter& parameter : items[find(name)].parameters) {
    const std::string& value = settings.at(parameter.name);
    if (value == parameter.default_value) continue;
    all += ':' + parameter.name + '=';
    for (const char c : value) all += c == ':' ? "\\:" : std::string(1, c);
  }
  return all;
}

}  // namespace prospect
