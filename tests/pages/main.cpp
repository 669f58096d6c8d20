/// @file
/// Checks the blocks and links of the pages, or the links of the site that is made from them.
#include <iostream>

#include "checks.hpp"
#include "lab/course/formats.hpp"

namespace stencil::pages {
namespace {

Complaints check_pages(const fs::path& tree_root, const std::vector<fs::path>& names) {
  const lab::Tree tree = lab::read_tree(fs::canonical(tree_root));
  std::vector<Page> pages = names.empty() ? read_pages(tree.course) : std::vector<Page>{};
  for (const fs::path& name : names) {
    pages.push_back(parse_page(name, read_file(tree.course / name)));
  }
  Complaints complaints = check_links(tree.course, pages);
  append(complaints, check_blocks(tree, pages));
  return complaints;
}

}  // namespace
}  // namespace stencil::pages

int main(int argc, char** argv) try {
  using namespace stencil::pages;
  const std::string what = argc < 3 ? "" : argv[1];
  if (what != "pages" && what != "site") {
    std::cerr << "usage: test-pages pages TREE [PAGE...]\n"
                 "       test-pages site FOLDER\n";
    return 2;
  }
  const Complaints complaints =
      what == "site" ? check_site(argv[2]) : check_pages(argv[2], {argv + 3, argv + argc});
  for (const std::string& complaint : complaints) {
    std::cout << complaint << '\n';
  }
  std::cout << "complaints: " << complaints.size() << '\n';
  return complaints.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
