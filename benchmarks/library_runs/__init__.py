"""The measurements that benchmarks/library.py makes."""
