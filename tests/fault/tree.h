/* The whole sandbox in memory, to compare and to put back many thousand times. */
#ifndef TESTS_FAULT_TREE_H
#define TESTS_FAULT_TREE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct node {
	char *path; /* from the project folder, such as "../project/AGENTS.md" */
	unsigned mode;
	char *content; /* or a link's target; a NUL follows it */
	size_t size;
} node;

typedef struct tree {
	node *nodes; /* a folder comes before what it holds */
	size_t count;
} tree;

tree read_tree(void);
void free_tree(tree *files);
/* Makes the disk hold wanted. */
void restore_tree(const tree *wanted);
/* NULL if there is none. */
const node *find_node(const tree *files, const char *path);
/* False if either is NULL. */
bool is_same_node(const node *one, const node *other);
/* The first path in which they differ, or NULL. Nodes for which skips is true do not count. */
const char *tree_difference(const tree *one, const tree *other, bool (*skips)(const node *each));
/* Whether any file holds the text. */
bool tree_holds(const tree *files, const char *needle);

#endif
