"""Driving the built page in Chromium: for its tests, its timings and its picture in the README."""
