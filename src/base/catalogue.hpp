// Registered things, and the text "name:key=value:key=value" that asks for one.
#pragma once

#include <algorithm>
#include <vector>

#include "prospect/settings.hpp"

namespace prospect {

/// What a registry's entries have in common. These throw InputError.
struct Catalogue {
  struct Item {
    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
  };

  std::string noun;  ///< "strategy", for messages.
  std::string plural;
  std::vector<Item> items;

  /// Returns whether a text of that form names one of the items.
  [[nodiscard]] bool has(std::string_view text) const;

  [[nodiscard]] std::size_t find(const std::string& name) const;
  void check_new(const std::string& name, bool can_make) const;

  /// "\:" is a colon within a value. Parameters that the text leaves out come from `common`, or
  /// else are at their defaults.
  [[nodiscard]] std::pair<std::string, Settings> parse(std::string_view text,
                                                       const Settings& common) const;

  /// The form that parse() reads, without the parameters that are at their defaults.
  [[nodiscard]] std::string text(const std::string& name, const Settings& settings) const;
};

/// One entry of a registry, with a value for every parameter. `Registry` has a list `all()` of
/// things with a name, help, parameters and `make`; and a `kNoun` and `kPlural` for them.
template <class Registry>
struct Spec {
  std::string name;
  Settings settings;

  static Catalogue catalogue() {
    Catalogue known{Registry::kNoun, Registry::kPlural, {}};
    for (const auto& info : Registry::all())
      known.items.push_back({info.name, info.help, info.parameters});
    return known;
  }

  static void add(auto info) {
    catalogue().check_new(info.name, static_cast<bool>(info.make));
    Registry::all().push_back(std::move(info));
  }

  static Spec parse(std::string_view text, const Settings& common = {}) {
    auto [found, values] = catalogue().parse(text, common);
    return {std::move(found), std::move(values)};
  }

  [[nodiscard]] std::string text() const { return catalogue().text(name, settings); }
  [[nodiscard]] auto make() const { return Registry::all()[catalogue().find(name)].make(settings); }
};

}  // namespace prospect
