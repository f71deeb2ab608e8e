// This file compiles only if no two headers define the same name.
#include <isoroc/isoroc.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>

TEST_CASE("isoroc.h includes every other header") {
  const std::filesystem::path folder =
      std::filesystem::path(__FILE__).parent_path() /
      "../../inst/include/isoroc";
  std::ifstream umbrella(folder / "isoroc.h");
  REQUIRE(umbrella.is_open());
  std::set<std::string> lines;
  for (std::string line; std::getline(umbrella, line);) lines.insert(line);
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.path().filename().string();
    if (file.path().extension() != ".h" || name == "isoroc.h") continue;
    INFO("Add " << name << " to isoroc.h");
    CHECK(lines.count("#include <isoroc/" + name + ">") == 1);
  }
}
