#include "prospect/program.hpp"

int main(int argc, char** argv) { return prospect::run_program(argc, argv); }
