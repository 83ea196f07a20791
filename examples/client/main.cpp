#include <iostream>
#include <prospect/learn.hpp>

int main() {
  const std::vector<double> features = {0, 1, 2, 3, 4, 5, 6, 7, 8};  // Row by row.
  const prospect::Pool pool{features, 1, {{0, false}, {8, true}}};
  std::cout << "label row " << prospect::suggest(pool)[0].row << '\n';
}
