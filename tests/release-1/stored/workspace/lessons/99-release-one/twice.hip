#include "scale.hpp"

double release_one::factor() {
  return 2;
}
