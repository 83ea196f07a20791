// Several commands share these groups of options. Each group comes with its reader.
#pragma once

#include "base/catalogue.hpp"
#include "cli/command.hpp"
#include "cli/number_options.hpp"
#include "model/tune.hpp"
#include "prospect/strategy.hpp"
#include "table/inputs.hpp"

namespace prospect {

OptionGroup table_options();

/// Returns the options of the commands that choose rows.
OptionGroup choice_options();

Option encoding_option();

/// Returns how files are read: in --encoding, and under the latest reading rules.
Reading read_encoding(const Arguments& arguments);

/// Does what read_encoding() does, but takes the reading rules from --checkpoint if that exists.
Reading read_checkpoint_reading(const Arguments& arguments);

/// Reads the options of table_options() that say how a table is parsed. If --checkpoint exists, the
/// reading rules are those that it was made under.
TableOptions read_columns(const Arguments& arguments);

/// Returns the files that the operand, table_options() and choice_options() name.
Sources read_sources(const Arguments& arguments);

OptionGroup anywhere_options();
Option bounds_option();

/// Returns whether --anywhere is given. Throws InputError at an option that does not go with it.
bool read_anywhere(const Arguments& arguments);

OptionGroup model_options();

/// Returns the group without the options of these names.
OptionGroup leave_out(OptionGroup group, std::initializer_list<std::string_view> names);

OptionGroup tune_options();
TuneOptions read_tune_options(const Arguments& arguments);

/// Returns the group with an option added for each parameter in the catalogue.
OptionGroup parameter_options(OptionGroup group, const Catalogue& catalogue);

/// Returns the values of those of the catalogue's parameters that are given as options.
Settings read_settings(const Arguments& arguments, const Catalogue& catalogue);

/// Returns the title, and a line of help for each item.
std::string describe(const std::string& title, const Catalogue& catalogue);

/// Returns `chooser`, --batch and the parameters of every registered strategy.
OptionGroup strategy_options(Option chooser = {"strategy", "NAME",
                                               "how rows are chosen (default expected-cost)"});
Settings read_strategy_settings(const Arguments& arguments);

/// For each of these options that is given, writes the note "--OPTION has no effect WHEN".
void note_unused(const Context& context, std::initializer_list<const char*> options,
                 std::string_view when);

/// Notes each parameter that was given and that the chosen strategy does not have. With `several`,
/// the strategies are those of --strategies.
void note_unused_settings(const Context& context, bool several);

/// Returns a line of help for each registered strategy.
std::string describe_strategies();

Option confidence_option();
double read_confidence(const Arguments& arguments);

std::uint64_t read_seed(const Arguments& arguments);

/// Reads the Learner's options: the model, the goal, the costs, the strategy, the batch and the
/// seed.
Options read_options(const Arguments& arguments);

/// Reads the operand as a table, with the files and options of the groups above.
Inputs read_inputs(const Context& context);

/// Reads the items that are to be compared in pairs. Their classes are "b" and "a".
Inputs read_items(const Context& context);

/// Reads --rate or --length, which say how the budget is spread over a stream's rows.
StreamSpace read_pace(const Arguments& arguments, Index budget);

}  // namespace prospect
