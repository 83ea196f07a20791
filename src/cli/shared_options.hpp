// The groups of options that several commands have, each with its reader.
#pragma once

#include "base/catalogue.hpp"
#include "cli/command.hpp"
#include "model/tune.hpp"
#include "prospect/strategy.hpp"
#include "table/inputs.hpp"

namespace prospect {

OptionGroup table_options();

/// For the commands that choose rows.
OptionGroup choice_options();

Option encoding_option();

/// Returns --encoding with the latest reading rules.
Reading read_encoding(const Arguments& arguments);

/// Returns --encoding with the reading rules of --checkpoint, if that file exists.
Reading read_checkpoint_reading(const Arguments& arguments);

/// With a --checkpoint that exists, the tables are read by the rules that it was made under.
TableOptions read_columns(const Arguments& arguments);

/// The operand, with the options of those two groups.
Sources read_sources(const Arguments& arguments);

OptionGroup anywhere_options();
Option bounds_option();

/// Throws InputError at an option that does not go with it.
bool read_anywhere(const Arguments& arguments);

OptionGroup model_options();

OptionGroup leave_out(OptionGroup group, std::initializer_list<std::string_view> names);

OptionGroup tune_options();
TuneOptions read_tune_options(const Arguments& arguments);

/// The group, and an option for each parameter in the catalogue.
OptionGroup parameter_options(OptionGroup group, const Catalogue& catalogue);
Settings read_settings(const Arguments& arguments, const Catalogue& catalogue);

/// A line for each item.
std::string describe(const std::string& title, const Catalogue& catalogue);

/// --batch and the parameters of every registered strategy, after `chooser`.
OptionGroup strategy_options(Option chooser = {"strategy", "NAME",
                                               "how rows are chosen (default expected-cost)"});
StrategySettings read_strategy_settings(const Arguments& arguments);

/// Notes of each of these options that is given that it "has no effect", and then `when`.
void note_unused(const Context& context, std::initializer_list<const char*> options,
                 std::string_view when);

/// Notes each parameter that was given and that the chosen strategy does not have. With `several`,
/// the strategies are those of --strategies.
void note_unused_settings(const Context& context, bool several);

/// The registered strategies, a line each.
std::string describe_strategies();

std::uint64_t read_seed(const Arguments& arguments);
Options read_options(const Arguments& arguments);

/// The operand as a table, with all of the above.
Inputs read_inputs(const Context& context);

}  // namespace prospect
