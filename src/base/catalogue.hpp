// What the registries of strategies and of density models share: the list of their entries, and the
// text "name:key=value:key=value" that asks for one.
#pragma once

#include <algorithm>
#include <vector>

#include "prospect/settings.hpp"

namespace prospect {

/// The names and parameters of a registry's entries, without their `make` functions. Its functions
/// throw InputError at a name or a parameter that it does not have.
struct Catalogue {
  struct Item {
    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
  };

  std::string noun;  ///< What messages call an entry, such as "strategy".
  std::string plural;
  std::vector<Item> items;

  /// Returns whether "name:key=value" names one of the items. An unknown name is no error here.
  [[nodiscard]] bool has(std::string_view text) const;

  /// Returns the position in `items` of the item of this name.
  [[nodiscard]] std::size_t find(const std::string& name) const;
  /// Throws InputError unless the name is free and can be parsed, and the entry has a `make`.
  void check_new(const std::string& name, bool can_make) const;

  /// Returns the name in the text, and a value for each of that item's parameters. "\:" is a colon
  /// within a value. Parameters that the text leaves out come from `common`, or else are at their
  /// defaults.
  [[nodiscard]] std::pair<std::string, Settings> parse(std::string_view text,
                                                       const Settings& common) const;

  /// Returns the form that parse() reads, without the parameters that are at their defaults.
  [[nodiscard]] std::string text(const std::string& name, const Settings& settings) const;
};

/// One entry of a registry, with a value for every parameter. `Registry::all()` must list the
/// entries, each with a `name`, `help`, `parameters` and `make`. Messages call them
/// `Registry::kNoun` and `Registry::kPlural`.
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

  /// Adds an entry to the registry. No other thread may be using the registry meanwhile.
  static void add(auto info) {
    catalogue().check_new(info.name, static_cast<bool>(info.make));
    Registry::all().push_back(std::move(info));
  }

  static Spec parse(std::string_view text, const Settings& common = {}) {
    auto [found, values] = catalogue().parse(text, common);
    return {std::move(found), std::move(values)};
  }

  [[nodiscard]] std::string text() const { return catalogue().text(name, settings); }
  /// Returns a new object of this entry, with these settings.
  [[nodiscard]] auto make() const { return Registry::all()[catalogue().find(name)].make(settings); }
};

}  // namespace prospect
