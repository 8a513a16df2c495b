//! A skeletal animator over glTF rigs, and the measures of its poses.
