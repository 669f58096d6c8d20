#include "checking/activity.hpp"
#include "checking/array.hpp"
#include "checking/compare.hpp"
#include "checking/task.hpp"
#include "emulator/diagnostics/diagnostics.hpp"
#include "emulator/inspect.hpp"
#include "scale.hpp"

namespace stencil::checking {
namespace {

void judge_scale(Task& task) {
  for (const int n : {64, 100}) {
    task.run(fmt::format("n = {}", n), [&] {
      std::vector<double> values = task.random().values<double>(n);
      const Stream stream = given_stream();
      const DeviceArray<double> x("x", values, stream);
      const Activity activity = observe(task, [&] {
        LAB_FUNCTION(task.module(), release_one::scale)(x.data(), n, stream);
      });
      for (double& value : values) {
        value *= 2;
      }
      expect_values("x", x.read(stream), values);
      activity.expect_kernels_read(n * sizeof(double));

      const std::string kind = "house-rule";
      const diagnostics::Diagnostic remark{
          .severity = diagnostics::Severity::warning, .kind = kind, .message = "a kind of its own"};
      if (remark.kind == "house-rule" && remark.kind == kind &&
          !fmt::format("{}", remark.kind).empty()) {
        diagnostics::report(remark);
      }
    });
  }
}

}  // namespace

std::vector<TaskDefinition> lesson_tasks() {
  return {{"scale", Runs::on_device, judge_scale}};
}

}  // namespace stencil::checking
