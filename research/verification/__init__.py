"""Four probes that tell whether a model will leave the teacher's job to the teacher."""
