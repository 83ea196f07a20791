#include "table/held_tables.hpp"

namespace prospect {
namespace {

template <class T>
std::shared_ptr<const T> find_held(std::map<std::string, T> HeldTables::*kind,
                                   const std::string& name, const Reading& reading) {
  const std::shared_ptr<const HeldTables> held = reading.held.lock();
  if (!held || !((*held).*kind).contains(name)) return nullptr;
  return {held, &((*held).*kind).at(name)};
}

}  // namespace

std::shared_ptr<const Translation> held_frame(const std::string& name, const Reading& reading) {
  return find_held(&HeldTables::frames, name, reading);
}

std::shared_ptr<const std::function<Matrix()>> held_array(const std::string& name,
                                                          const Reading& reading) {
  return find_held(&HeldTables::arrays, name, reading);
}

}  // namespace prospect
