//! Makes the default look's models, clips and sounds.
