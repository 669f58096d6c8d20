#include "lab/building/builder.hpp"

#include "lab/building/compiler_output.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace stencil::lab {
namespace {

Error broken_build(const std::string& problem, std::string_view log) {
  constexpr std::size_t shown_lines = 15;
  const std::vector<std::string_view> lines = split_lines(trim(log));
  if (lines.size() > shown_lines) {
    log.remove_prefix(lines[lines.size() - shown_lines].data() - log.data());
  }
  return {Exit::environment, problem + ", and your code is not the cause\n" +
                                 indent(excerpt(trim(log), shown_lines), "  | ") +
                                 "Check that the compiler is installed and the disk has room, run "
                                 "`make` again, and see `lab doctor`."};
}

/// The folder in which one flavour of one back end is built. Its holder has it alone.
class Cache {
 public:
  explicit Cache(const BuildRequest& request)
      : request_(request),
        flavour_(request.tree.flavour(request.watching)),
        folder_(request.state / "cache" / (request.tree.backend + "-" + flavour_)),
        slot_(folder_ / "products" / (request.lesson != nullptr ? request.lesson->name : "exec")),
        lock_(folder_.string() + ".lock") {
    // CMake's files hold absolute paths, and products hold the course's headers.
    const std::string origin = join(
        {"version 1", folder_, request.tree.root, read_file(request.tree.built("exercise/stamp"))},
        "\n");
    if (read_if_present(folder_ / "origin") != origin) {
      fs::remove_all(folder_);
      write_file(folder_ / "origin", origin);
    }
  }

  Build fetch_or_build() const {
    for (;;) {
      const Snapshot sources(request_.sources);
      const std::string key = source_list() + "\n" + sources.fingerprint();
      if (sources.is_complete() && read_if_present(slot_ / "key") == key && fs::exists(stored())) {
        return deliver(sources, read_file(slot_ / "log"));
      }
      if (const auto reason = unusable(sources)) {
        return {TemporaryFolder(request_.state / "runs"), {}, sources, {*reason}};
      }
      const std::optional<std::string> complaint = configure();
      const Captured run = complaint ? Captured() : compile();
      if (!sources.is_same_save(Snapshot(request_.sources))) {
        continue;  // The compiler may have seen either version.
      }
      if (complaint) {
        throw broken_build("CMake cannot set up the build", *complaint);
      }
      if (run.ending->exceeded != Limit::none) {
        return give_up(sources, run.ending->exceeded);
      }
      if (!run.succeeded()) {
        return reject(sources, run.output);
      }
      fs::remove_all(slot_);
      write_file(slot_ / "log", run.output);
      fs::rename(project() / stored().filename(), stored());
      write_file(slot_ / "key", key);
      return deliver(sources, run.output);
    }
  }

 private:
  fs::path project() const { return folder_ / "cmake"; }
  fs::path stored() const {
    return slot_ / (request_.lesson != nullptr ? "exercise.so" : "program");
  }

  std::string source_list() const {
    return join({request_.sources.begin(), request_.sources.end()}, ";");
  }

  Command cmake(const std::vector<std::string>& arguments) const {
    if (!find_program(request_.tree.cmake)) {
      throw Error(Exit::environment, "CMake is no longer at " + request_.tree.cmake +
                                         "; install it or load its module, and run `make` again");
    }
    // The compiler must speak plain English, and an outer make must not steer this one.
    Command command{
        {request_.tree.cmake},
        {{"LC_ALL", "C"}, {"MAKEFLAGS", ""}, {"CLICOLOR_FORCE", ""}, {"GCC_COLORS", ""}}};
    return command.add(arguments);
  }

  Captured compile() const {
    Command command = cmake({"--build", project(), "--clean-first", "-j", "2"});
    if (request_.limits) {
      command.confinement = {*request_.limits, project()};
    }
    return capture(command);
  }

  /// Configures the project, unless it was last configured for the same files. Returns CMake's
  /// output if that fails.
  std::optional<std::string> configure() const {
    const std::string lesson = request_.lesson != nullptr ? request_.lesson->name : "";
    const std::string settings = lesson + "\n" + source_list();
    const fs::path record = project() / "configured-for";
    if (read_if_present(record) == settings) {
      return std::nullopt;
    }
    if (!fs::remove(record)) {
      fs::remove_all(project());  // What an interrupted or failed CMake left cannot be trusted.
    }
    const fs::path toolchain = request_.tree.built("exercise/toolchain.cmake");
    const Captured run = capture(cmake(
        {"-S", toolchain.parent_path(), "-B", project(), "-C", toolchain,
         "-DLAB_FLAVOUR=" + flavour_, "-DLAB_LESSON=" + lesson, "-DLAB_SOURCES=" + source_list()}));
    if (!run.succeeded()) {
      return run.output;
    }
    write_file(record, settings);
    return std::nullopt;
  }

  Build result(const Snapshot& sources, std::string_view log) const {
    return {TemporaryFolder(request_.state / "runs"),
            {},
            sources,
            read_compiler_output(log, sources, request_.lesson)};
  }

  Build deliver(const Snapshot& sources, std::string_view log) const {
    Build build = result(sources, log);
    build.product = build.folder.path() / stored().filename();
    fs::copy_file(stored(), build.product);
    return build;
  }

  /// Returns why the first source is of no use to a compiler, which would not say so clearly.
  std::optional<diagnostics::Diagnostic> unusable(const Snapshot& sources) const {
    const fs::path& file = request_.sources.front();
    const std::string* text = sources.text_of(file);
    if (text == nullptr) {
      const Lesson* lesson = request_.lesson;
      return {{.kind = diagnostics::Kind::compiler,
               .message = display_path(file) + " is missing",
               .advice = lesson != nullptr
                             ? "`lab reset " + lesson->number() + "` brings the skeleton back."
                             : ""}};
    }
    if (text->find('\0') != std::string::npos) {
      return {{.kind = diagnostics::Kind::compiler,
               .message = display_path(file) + " is not plain text; save it as UTF-8"}};
    }
    return std::nullopt;
  }

  Build give_up(const Snapshot& sources, Limit exceeded) const {
    fs::remove_all(project());
    const std::string excess = describe_excess(exceeded, *request_.limits);
    return {TemporaryFolder(request_.state / "runs"),
            {},
            sources,
            {{.kind = diagnostics::Kind::limit, .message = "the compiler " + excess}}};
  }

  Build reject(const Snapshot& sources, std::string_view log) const {
    Build build = result(sources, log);
    if (blames_the_machine(log, sources) || !has_error(build.diagnostics)) {
      fs::remove_all(project());
      throw broken_build("the build failed", log);
    }
    return build;
  }

  const BuildRequest& request_;
  std::string flavour_;
  fs::path folder_;
  fs::path slot_;
  FileLock lock_;
};

}  // namespace

Build build(const BuildRequest& request) {
  for (const fs::path& source : request.sources) {
    if (source.native().find_first_of(";\"\\") != std::string::npos) {
      throw Error(Exit::environment,
                  "CMake cannot build " + source.string() +
                      ", whose path holds a semicolon, a double quote or a backslash");
    }
  }
  return Cache(request).fetch_or_build();
}

}  // namespace stencil::lab
