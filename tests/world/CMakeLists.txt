foothold_add_tests_here()
