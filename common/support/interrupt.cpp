#include "support/interrupt.hpp"

#include <poll.h>

#include <csignal>

namespace stencil {
namespace {
volatile std::sig_atomic_t arrived = 0;
}

void defer_interrupts() {
  struct sigaction note {};
  note.sa_handler = [](int signal) { arrived = signal; };
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction before {};
    sigaction(signal, &note, &before);
    if (signal == SIGHUP && before.sa_handler == SIG_IGN) {  // Started by nohup.
      sigaction(signal, &before, nullptr);
    }
  }
}

void stop_if_interrupted() {
  if (arrived != 0) {
    throw Interrupted{};
  }
}

void pause_for(Seconds time) {
  poll(nullptr, 0, static_cast<int>(time.count() * 1000));
  stop_if_interrupted();
}

void die_if_interrupted() {
  if (arrived != 0) {
    std::signal(arrived, SIG_DFL);
    std::raise(arrived);
  }
}

}  // namespace stencil
