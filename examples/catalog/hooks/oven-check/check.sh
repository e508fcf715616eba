#!/bin/sh
echo "Preheat the oven before baking."
