// The C++ side of ask_tell.py. Usage: ask_tell ROWS COLUMNS KNOWN BATCH ROUNDS < features
//
// The features are raw doubles, and a row is positive if its first two have the same sign. After
// one round that is not timed, it prints the seconds that the rounds take and the last row asked
// for.
#include <chrono>
#include <iostream>
#include <prospect/learner.hpp>

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  const auto number = [&](int i) { return std::stol(argv[i]); };
  const long columns = number(2);
  std::vector<double> x(number(1) * columns);
  std::cin.read(reinterpret_cast<char*>(x.data()), std::ssize(x) * std::streamsize{sizeof(double)});
  const auto label = [&](long row) { return x[row * columns] * x[row * columns + 1] > 0 ? 1 : 0; };

  prospect::Problem problem{prospect::PoolSpace{{x, columns}}};
  for (long row = 0; row < number(3); ++row) problem.labels.push_back({row, label(row)});
  prospect::Learner learner(problem, {}, {.threads = 1});

  std::vector<prospect::Answer> answers;
  const auto ask_and_tell = [&] {
    answers.clear();
    for (const prospect::Pick& pick : learner.ask(number(4)))
      answers.push_back({pick.query, label(pick.query.rows[0])});
    learner.tell(answers);
  };
  ask_and_tell();
  const auto began = std::chrono::steady_clock::now();
  for (long round = 0; round < number(5); ++round) ask_and_tell();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
  std::cout << seconds.count() << ' ' << answers.back().query.rows[0] << '\n';
}
