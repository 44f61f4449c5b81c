"""The sequential Monte Carlo sampler behind `SeqCloneSMC`."""
