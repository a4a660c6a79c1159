#pragma once

#include <span>

namespace spikemine::analysis::model {

/// A path through an unseen neuron multiplies two chances, so such peaks form a cluster of weak couplings below the
/// direct links. Gives the coupling under which a link belongs to that cluster, or 0 if the well shows none.
/// `synchronous` are the couplings of peaks at lag 0. No direct link makes those, so they show where the cluster is.
double weak_cluster_bound(std::span<const double> excitatory, std::span<const double> synchronous);

}  // namespace spikemine::analysis::model
