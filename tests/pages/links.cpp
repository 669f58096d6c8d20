#include <cctype>
#include <map>
#include <set>

#include "checks.hpp"
#include "support/text.hpp"

namespace stencil::pages {
namespace {

/// The anchors of each page.
using Anchors = std::map<fs::path, std::set<std::string>>;

/// Returns each piece of `text` that follows `opening`, up to the next `closing`.
std::vector<std::string> between(std::string_view text, std::string_view opening, char closing) {
  std::vector<std::string> pieces;
  for (std::size_t at = text.find(opening); at != nowhere; at = text.find(opening, at)) {
    at += opening.size();
    pieces.emplace_back(text.substr(at, text.find(closing, at) - at));
  }
  return pieces;
}

bool is_remote(std::string_view link) {
  return contains(link, "://") || link.starts_with("//");
}

/// Adds a complaint, made at `place`, unless the relative `link` in `page` leads somewhere.
void follow(const std::string& link, const fs::path& root, const fs::path& page,
            const Anchors& anchors, const std::string& place, Complaints& complaints) {
  const std::size_t hash = link.find('#');
  const std::string file = link.substr(0, hash);
  const std::string anchor = hash == nowhere ? "" : link.substr(hash + 1);
  const fs::path target = file.empty() ? page : (page.parent_path() / file).lexically_normal();
  const auto known = anchors.find(target);
  if (known == anchors.end()) {
    if (target.is_absolute() || *target.begin() == ".." || !fs::exists(root / target)) {
      complaints.push_back(place + ": there is no file for the link to " + link);
    }
  } else if (!anchor.empty() && !known->second.contains(anchor)) {
    complaints.push_back(place + ": there is no anchor for the link to " + link);
  }
}

/// Returns the anchors that GitHub gives to the headings.
std::set<std::string> heading_anchors(const Page& page) {
  std::set<std::string> anchors;
  for (const std::string& line : page.prose) {
    if (!line.starts_with('#')) {
      continue;
    }
    std::string anchor;
    for (const unsigned char c : trim(std::string_view(line).substr(line.find(' ') + 1))) {
      if (std::isalnum(c) != 0 || c == ' ' || c == '-' || c == '_') {
        anchor += c == ' ' ? '-' : static_cast<char>(std::tolower(c));
      }
    }
    for (int n = 0; !anchors.insert(n == 0 ? anchor : anchor + "-" + std::to_string(n)).second;) {
      ++n;
    }
  }
  return anchors;
}

std::vector<std::string> markdown_links(const std::string& line) {
  std::string text;
  bool in_code = false;
  for (const char c : line) {
    in_code ^= c == '`';
    text += in_code ? ' ' : c;
  }
  std::vector<std::string> links = between(text, "](", ')');
  append(links, between(text, " src=\"", '"'));
  return links;
}

}  // namespace

Complaints check_links(const fs::path& course, const std::vector<Page>& pages) {
  Anchors anchors;
  for (const Page& page : pages) {
    anchors[page.name] = heading_anchors(page);
  }
  Complaints complaints;
  for (const Page& page : pages) {
    for (std::size_t i = 0; i < page.prose.size(); ++i) {
      const std::string place = page.name.string() + ":" + std::to_string(i + 1);
      for (const std::string& link : markdown_links(page.prose[i])) {
        if (!is_remote(link)) {
          follow(link, course, page.name, anchors, place, complaints);
        }
      }
    }
  }
  return complaints;
}

Complaints check_site(const fs::path& site) {
  std::map<fs::path, std::string> files{{"index.html", read_file(site / "index.html")}};
  Anchors anchors;
  for (const auto& entry : fs::directory_iterator(site)) {
    if (const fs::path name = entry.path().filename(); name.extension() == ".html") {
      files[name] = read_file(entry.path());
      const std::vector<std::string> ids = between(files[name], " id=\"", '"');
      const std::vector<std::string> names = between(files[name], " name=\"", '"');
      anchors[name].insert(ids.begin(), ids.end());
      anchors[name].insert(names.begin(), names.end());
    }
  }
  Complaints complaints;
  for (const auto& [name, html] : files) {
    if (html.find("class=\"title\"><ol") != nowhere) {
      complaints.push_back(name.string() + ": the number of its title has become a list");
    }
    for (const std::string& link : between(html, " href=\"", '"')) {
      // Doxygen itself links to the list of nested classes even where all of them are private.
      if (!is_remote(link) && !link.starts_with("javascript:") && link != "#nested-classes") {
        follow(link, site, name, anchors, name, complaints);
      }
    }
    for (const char* opening : {" src=\"", "<link href=\""}) {
      for (const std::string& link : between(html, opening, '"')) {
        if (!link.starts_with("javascript:")) {
          follow(link, site, name, anchors, name, complaints);
        }
      }
    }
  }
  return complaints;
}

}  // namespace stencil::pages
