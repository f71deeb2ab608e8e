// What other glue needs of short.cpp.
#ifndef ISOROC_SHORT_H
#define ISOROC_SHORT_H

#include <vector>

std::vector<double> cpp_shortest_within(std::vector<double> x,
                                        const std::vector<double>& low,
                                        const std::vector<double>& high);

#endif
