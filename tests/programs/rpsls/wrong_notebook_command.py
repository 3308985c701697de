# loses: everything
# diagnosis: a line that is not Python
%timeit computer_choice()
