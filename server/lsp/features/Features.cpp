#include "server/lsp/Request.h"

namespace tlsp {

void addFeatures(Features &features, const Client &client) {}

} // namespace tlsp
