# Rules for GNU make and bmake that compile kernels. docs/make.md explains them.
#
#     GENPIPE_MK != genpipe path genpipe.mk
#     include $(GENPIPE_MK)

# This file's folder: each make knows one of the two spellings, and takes the other for empty.
GENPIPE_SHARE := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))$(.PARSEDIR)
GENPIPE_PREFIX := $(GENPIPE_SHARE)/../..
GENPIPE ?= $(GENPIPE_PREFIX:/share/genpipe/../..=)/bin/genpipe

# bmake runs a simple command without a shell. Being last, the stages shadow nothing.
GENPIPE_PATH := $(PATH):$(GENPIPE_PREFIX)/bin:$(GENPIPE_PREFIX)/libexec/genpipe
export PATH=$(GENPIPE_PATH)

# Recipes know the stages by their bare names. The first line is for GNU make, the second for bmake.
SHELL := $(GENPIPE_SHARE)/recipe-shell $(SHELL)
.SHELL: name=sh path=$(GENPIPE_SHARE)/recipe-shell

# `emit > $@` leaves an empty file when it fails, which would then count as up to date.
.DELETE_ON_ERROR:

.SUFFIXES: .zebin .cl .spv .bc

.cl.zebin:
	$(GENPIPE) cc $(CLFLAGS) -MD -MF $@.d $< -o $@

.cl.bc:
	$(GENPIPE) cc $(CLFLAGS) -MD -MF $@.d --emit-llvm $< -o $@

.spv.zebin:
	$(GENPIPE) cc $(CLFLAGS) $< -o $@

.bc.zebin:
	$(GENPIPE) cc $(CLFLAGS) $< -o $@
