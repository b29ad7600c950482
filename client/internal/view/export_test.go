package view

const LongestGuard = longestGuard
